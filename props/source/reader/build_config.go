// Which files the go command would build: GOOS, GOEXPERIMENT, GOFLAGS and build constraints.

package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A tristate is a condition that may depend on settings that the reader cannot determine.
type tristate int

const (
	never tristate = iota
	always
	unknown
)

type buildConfig struct {
	context     build.Context
	release     int                 // The minor version of the GOROOT, or 0 if it declares none.
	experiments map[string]tristate // By build tag.
	settings    string              // The variables that were applied, for the report.
}

func containsWord(list, word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// findInFile returns the group of the last match of pattern in the file at path, or "".
func findInFile(pattern, path string) (group string) {
	content, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		panic(readError(err.Error()))
	}
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(content, -1) {
		group = string(match[1])
	}
	return group
}

// getGoEnv looks up name as the go command does: in environment, then in the file that `go env -w`
// writes, then in the GOROOT's go.env.
func (c *buildConfig) getGoEnv(name string, environment []string) string {
	lookUpSetting := func(key string) string {
		for _, setting := range environment {
			if strings.HasPrefix(setting, key+"=") {
				return setting[len(key)+1:]
			}
		}
		return ""
	}
	if value := lookUpSetting(name); value != "" {
		return value
	}
	userFile := lookUpSetting("GOENV")
	if directory, err := os.UserConfigDir(); userFile == "" && err == nil {
		userFile = filepath.Join(directory, "go", "env")
	}
	for _, path := range []string{userFile, filepath.Join(c.context.GOROOT, "go.env")} {
		// Like the go command, skip a file that cannot be read. An empty value overrides too.
		if _, err := os.ReadFile(path); err == nil && path != "off" {
			if line := findInFile(`(?m)^(`+name+`=.*)`, path); line != "" {
				return strings.TrimSpace(line[len(name)+1:])
			}
		}
	}
	return ""
}

func (c *buildConfig) setGoos(goos string) {
	c.context.GOOS, c.context.ToolTags = goos, nil
	// go1.18 does not know the tag "unix".
	if containsWord("aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris", goos) {
		c.context.ToolTags = []string{"unix"}
	} else if !containsWord("js plan9 wasip1 windows", goos) {
		panic(readError("GOOS=" + goos + " is not a known operating system"))
	}
}

func (p *program) configureGoroot(root string, environment []string) {
	p.context.GOROOT = root
	if _, err := os.Stat(p.getPackageDirectory("runtime")); err != nil {
		panic(readError(root + " is no GOROOT: it has no src/runtime"))
	}
	// A release has VERSION, and a checkout has goversion.go.
	for _, name := range []string{"VERSION", "src/internal/goversion/goversion.go"} {
		if minor := findInFile(`(?m)^(?:go1\.|const Version = )(\d{1,3})`, filepath.Join(root, name)); minor != "" {
			p.release, _ = strconv.Atoi(minor)
		}
	}
	p.context.ReleaseTags = nil
	for minor := 1; minor <= p.release; minor++ {
		p.context.ReleaseTags = append(p.context.ReleaseTags, fmt.Sprint("go1.", minor))
	}
	// --arch wasm overrides the GOOS of a native toolchain, and the reverse.
	if goos := p.getGoEnv("GOOS", environment); goos != "" && containsWord("js wasip1", goos) == (p.context.GOARCH == "wasm") {
		p.setGoos(goos)
	}
	p.settings = "GOOS=" + p.context.GOOS
	for _, name := range []string{"GOEXPERIMENT", "GOFLAGS"} {
		if value := p.getGoEnv(name, environment); value != "" {
			p.settings += " " + name + "=" + value
		}
	}
	p.applyGoflags(p.getGoEnv("GOFLAGS", environment))
	p.applyExperiments(p.getGoEnv("GOEXPERIMENT", environment))
	p.loadGorootText(p.getPackageDirectory(""), 0)
}

// applyGoflags applies -tags, and rejects any other flag that could change the runtime.
func (c *buildConfig) applyGoflags(goflags string) {
	for _, flag := range strings.Fields(goflags) {
		name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		switch {
		case name == "tags" && !strings.ContainsAny(value, `'"`):
			c.context.BuildTags = strings.Split(value, ",")
		case name == "ldflags" && containsWord("-s -w", value):
		case !containsWord("a buildvcs count failfast json mod modcacherw modfile p short timeout trimpath v vet work x", name):
			panic(readError("GOFLAGS contains " + flag + ", whose effect on the runtime cannot be read; remove it from GOFLAGS"))
		}
	}
}

// applyExperiments starts from the release's defaults and applies goexperiment or, if that is
// empty, the value that the toolchain was built with. An experiment whose value exp.go computes is
// marked unknown.
func (p *program) applyExperiments(goexperiment string) {
	path := p.getPackageDirectory("internal/buildcfg/exp.go")
	if _, err := os.Stat(path); err != nil {
		return
	}
	getTag := func(name string) string { return "goexperiment." + strings.ToLower(name) }
	p.experiments = map[string]tristate{}
	var assigned []string
	ast.Inspect(p.parseFile(path), func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CompositeLit:
			if types.ExprString(n.Type) != "goexperiment.Flags" || len(n.Elts) == 0 {
				break
			}
			if len(p.experiments) > 0 {
				p.rejectConstruct(n.Pos(), "a second set of default experiments")
			}
			for _, element := range n.Elts {
				field := element.(*ast.KeyValueExpr)
				state, isLiteral := map[string]tristate{"true": always, "false": never}[types.ExprString(field.Value)]
				if !isLiteral {
					state = unknown
				}
				p.experiments[getTag(types.ExprString(field.Key))] = state
			}
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				if field, ok := target.(*ast.SelectorExpr); ok {
					assigned = append(assigned, field.Sel.Name)
				}
			}
		}
		return true
	})
	if goexperiment == "" {
		goexperiment = findInFile(`[dD]efaultGOEXPERIMENT = .([\w,]*)`, p.getPackageDirectory("internal/buildcfg/zbootstrap.go"))
	}
	for _, name := range strings.Split(goexperiment, ",") {
		if name == "none" {
			p.experiments = map[string]tristate{}
		} else if strings.HasPrefix(name, "no") {
			p.experiments[getTag(name[2:])] = never
		} else if name != "" {
			p.experiments[getTag(name)] = always
		}
	}
	for _, name := range assigned {
		p.experiments[getTag(name)] = unknown
	}
	for tag, state := range p.experiments {
		if state == always {
			p.context.ToolTags = append(p.context.ToolTags, tag)
		}
	}
}

// isUnknownTag reports whether a build tag may be set or not. Architecture features such as
// 386.sse2 are unknown, so that a proof holds for every value of GO386, GOAMD64 and the like.
func (c *buildConfig) isUnknownTag(tag string) bool {
	if strings.HasPrefix(tag, "goexperiment.") {
		return c.experiments == nil || c.experiments[tag] == unknown
	}
	return tag == "cgo" || strings.HasPrefix(tag, c.context.GOARCH+".") || strings.HasPrefix(tag, "fips140") ||
		strings.HasPrefix(tag, "go1.") && len(c.context.ReleaseTags) == 0
}

var constraintPattern = regexp.MustCompile(`^//(go:build| *\+build)\s`)
var tagPattern = regexp.MustCompile(`[\w.]+`)

// matchFile reports whether the file at path is built, under every assignment of its unknown tags.
func (c *buildConfig) matchFile(path, content string) tristate {
	var unknownTags []string
	header, _, _ := strings.Cut(content, "\npackage ")
	for _, line := range strings.Split(header, "\n") {
		if line = strings.TrimSpace(line); constraintPattern.MatchString(line) {
			for _, tag := range tagPattern.FindAllString(line, -1) {
				if c.isUnknownTag(tag) && !containsWord(strings.Join(unknownTags, " "), tag) {
					unknownTags = append(unknownTags, tag)
				}
			}
		}
	}
	if len(unknownTags) > 10 {
		return unknown
	}
	outcomes := map[bool]bool{}
	for subset := 0; subset < 1<<len(unknownTags); subset++ {
		context := c.context
		context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }
		for i, tag := range unknownTags {
			if subset>>i&1 != 0 {
				context.BuildTags = append([]string{tag}, context.BuildTags...)
			}
		}
		isBuilt, err := context.MatchFile(filepath.Split(path))
		if err != nil {
			panic(readError(err.Error()))
		}
		outcomes[isBuilt] = true
	}
	if len(outcomes) > 1 {
		return unknown
	} else if outcomes[true] {
		return always
	}
	return never
}
