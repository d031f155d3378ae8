// Parsing and type checking, for the target and with the source's own packages.

package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

type program struct {
	types.Info
	buildConfig
	fileSet *token.FileSet
	sizes   types.Sizes

	files                map[string]*ast.File // By path: every parsed file, type-checked or not.
	packages             map[string]*types.Package
	functionDeclarations map[types.Object]*ast.FuncDecl
	errors               []types.Error
	validObjects         map[types.Object]bool // Cache of findTypeError.
	gorootText           []sourceText

	// A file that is built only under some values of the unknown tags is not type-checked. This maps
	// each name that such a file declares to its position.
	conditionalNames map[string]string
}

func newProgram(goarch string, wordSize int64) *program {
	p := &program{
		Info: types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		},
		buildConfig:          buildConfig{context: build.Default},
		fileSet:              token.NewFileSet(),
		sizes:                gcSizes{wordSize},
		files:                map[string]*ast.File{},
		packages:             map[string]*types.Package{"unsafe": types.Unsafe},
		functionDeclarations: map[types.Object]*ast.FuncDecl{},
		validObjects:         map[types.Object]bool{},
		conditionalNames:     map[string]string{},
	}
	p.context.GOARCH, p.context.CgoEnabled = goarch, false
	p.setGoos(map[bool]string{false: "linux", true: "js"}[goarch == "wasm"])
	return p
}

func (p *program) getPackageDirectory(importPath string) string {
	return filepath.Join(p.context.GOROOT, "src", importPath)
}

func readFile(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		panic(readError(err.Error()))
	}
	return string(content)
}

func (p *program) parseFile(path string) *ast.File {
	if p.files[path] == nil {
		file, err := parser.ParseFile(p.fileSet, path, nil, parser.SkipObjectResolution)
		if err != nil {
			panic(readError(err.Error() + p.getVersionHint()))
		}
		p.files[path] = file
	}
	return p.files[path]
}

func (p *program) checkPackage(importPath string, files []*ast.File) *types.Package {
	recordError := func(err error) { p.errors = append(p.errors, err.(types.Error)) }
	config := types.Config{Importer: p, Sizes: p.sizes, Error: recordError}
	pkg, _ := config.Check(importPath, p.fileSet, files, &p.Info)
	for _, file := range files {
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok {
				p.functionDeclarations[p.Defs[f.Name]] = f
			}
		}
	}
	return pkg
}

// Import implements types.Importer.
func (p *program) Import(importPath string) (*types.Package, error) {
	if pkg, seen := p.packages[importPath]; seen && pkg == nil {
		return nil, fmt.Errorf("%s imports itself", importPath)
	} else if seen {
		return pkg, nil
	}
	directory := p.getPackageDirectory(importPath)
	entries, err := os.ReadDir(directory)
	if err != nil {
		return nil, err
	}
	p.packages[importPath] = nil
	var files []*ast.File
	for _, entry := range entries {
		if path := filepath.Join(directory, entry.Name()); isSourceFile(entry.Name(), ".go") {
			switch p.matchFile(path, readFile(path)) {
			case always:
				files = append(files, p.parseFile(path))
			case unknown:
				p.recordConditionalNames(p.parseFile(path))
			}
		}
	}
	p.packages[importPath] = p.checkPackage(importPath, files)
	return p.packages[importPath], nil
}

func isSourceFile(name, extension string) bool {
	return strings.HasSuffix(name, extension) && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
}

func (p *program) recordConditionalNames(file *ast.File) {
	ast.Inspect(file, func(n ast.Node) bool {
		var names []*ast.Ident
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil {
				names = []*ast.Ident{n.Name}
			}
		case *ast.TypeSpec:
			names = []*ast.Ident{n.Name}
		case *ast.ValueSpec:
			names = n.Names
		default:
			return true
		}
		for _, name := range names {
			if types.Universe.Lookup(name.Name) != nil {
				p.rejectConstruct(name.Pos(), "a redeclaration of ", name.Name, " under an undetermined build tag")
			}
			p.conditionalNames[name.Name] = p.formatPosition(name.Pos())
		}
		return false
	})
}

// loadRuntime ignores type errors in code that no entry point depends on: a checkout lacks its
// generated files, and the go that runs the reader may be older than the source.
func (p *program) loadRuntime() *types.Package {
	pkg, err := p.Import("runtime")
	if err != nil {
		panic(readError(err.Error()))
	}
	for _, err := range p.errors {
		if strings.Contains(err.Msg, "redeclared") || strings.Contains(err.Msg, "already declared") {
			p.failAt(err.Pos, err.Msg)
		}
	}
	return pkg
}

func (p *program) loadFile(path string) *types.Package {
	file := p.parseFile(path)
	p.gorootText = []sourceText{{path, readFile(path)}}
	pkg := p.checkPackage("main", []*ast.File{file})
	p.requireNoError(file)
	return pkg
}

// getVersionHint returns the suffix of a message about source that does not compile.
func (p *program) getVersionHint() string {
	if p.release == 0 {
		return fmt.Sprintf("; if a newer Go compiles that, the go in PATH, %s, is too old for it", runtime.Version())
	}
	if p.release > len(build.Default.ReleaseTags) {
		return fmt.Sprintf("; if that compiles, the go in PATH, %s, is too old for this source of go1.%d", runtime.Version(), p.release)
	}
	return ""
}

// getConditionalFileHint returns the suffix of a message about an undefined name, or "".
func (p *program) getConditionalFileHint(name string) string {
	if p.conditionalNames[name] == "" {
		return ""
	}
	return "; the declaration of " + name + " at " + p.conditionalNames[name] + " depends on an undetermined build tag"
}

func (p *program) formatPosition(at token.Pos) string {
	position := p.fileSet.PositionFor(at, false)
	return fmt.Sprint(position.Filename, ":", position.Line)
}

func (p *program) failAt(at token.Pos, message string) {
	panic(readError(p.formatPosition(at) + ": " + message))
}

func (p *program) rejectConstruct(at token.Pos, construct ...interface{}) {
	p.failAt(at, fmt.Sprint(construct...)+" is outside the subset of Go that can be read")
}
