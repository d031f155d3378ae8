// References that the type checker does not see: go:linkname, assembly, and importing packages.

package main

import (
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const maxDirectoryDepth = 20

type sourceText struct{ path, content string }

// loadGorootText reads the Go and assembly files under directory, following symbolic links.
func (p *program) loadGorootText(directory string, depth int) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		panic(readError(err.Error()))
	} else if depth > maxDirectoryDepth {
		panic(readError(directory + " is nested too deeply: is it a cycle of symbolic links?"))
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(directory, entry.Name())
		if isSourceFile(name, ".go") && !entry.IsDir() || isSourceFile(name, ".s") {
			p.gorootText = append(p.gorootText, sourceText{path, readFile(path)})
		} else if info, err := os.Stat(path); err == nil && info.IsDir() && !containsWord("cmd testdata", name) && name[0] != '_' {
			p.loadGorootText(path, depth+1)
		}
	}
}

// findMentions returns the files that may be built and whose text contains name.
func (p *program) findMentions(name string) (files []sourceText) {
	for _, file := range p.gorootText {
		if strings.Contains(file.content, name) && p.matchFile(file.path, file.content) != never {
			files = append(files, file)
		}
	}
	return files
}

// rejectSymbolAlias rejects a go:linkname that gives object another symbol. For a variable it rejects
// every go:linkname and every use in assembly, and parses the importers of its package so that
// getInitializer sees their writes.
func (p *program) rejectSymbolAlias(object types.Object) {
	_, isVariable := object.(*types.Var)
	name, importPath := object.Name(), object.Pkg().Path()
	for _, file := range p.findMentions(name) {
		isSamePackage := filepath.Dir(file.path) == filepath.Dir(p.fileSet.File(object.Pos()).Name())
		if strings.HasSuffix(file.path, ".s") {
			if isVariable && regexp.MustCompile(`·`+name+`\b`).MatchString(file.content) {
				p.rejectConstruct(object.Pos(), name, ", which the assembly in ", file.path, " may change,")
			}
			continue
		}
		for rest, found := file.content, true; found; {
			if _, rest, found = strings.Cut(rest, "//go:linkname"); !found {
				break
			}
			line, _, _ := strings.Cut(rest, "\n")
			operands := strings.Fields(strings.TrimPrefix(line, "std"))
			isLocalName := isSamePackage && len(operands) > 0 && operands[0] == name
			isTarget := len(operands) > 1 && operands[1] == importPath+"."+name
			if isVariable && (isLocalName || isTarget) || isLocalName && len(operands) > 1 && !isTarget {
				p.rejectConstruct(object.Pos(), name, ", which has a go:linkname in ", file.path, ",")
			}
		}
		if isVariable && object.Exported() && strings.Contains(file.content, `"`+importPath+`"`) {
			p.parseFile(file.path)
		}
	}
}
