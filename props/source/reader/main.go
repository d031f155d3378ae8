// Command reader translates the functions that grow a slice into the tree that tree.hpp describes.
//
// Usage: reader GOARCH PATH WORD_BITS [NAME=VALUE...]
//
// PATH is a GOROOT or one Go file. Each NAME=VALUE is an environment variable of the go command
// that would build the GOROOT.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"runtime/debug"
	"strconv"
)

// A readError aborts the translation. Its text names the position and the construct.
type readError string

// A reader translates the functions that are reachable from the entry points.
type reader struct {
	*program
	element      types.Type // The type of growslice's element descriptor, or nil.
	definitions  []*node    // Functions and tables, which the tree refers to by index.
	indices      map[types.Object]int
	initializers map[*types.Var]ast.Expr
	removable    map[*types.Func]bool
	trusted      map[*types.Func]bool // Called by translated code, and not translated.
}

func (r *reader) addDefinition(definition *node) int {
	r.definitions = append(r.definitions, definition)
	return len(r.definitions) - 1
}

// readSource returns the root of the tree for path, or an error node.
func (r *reader) readSource(path string, environment []string) (root *node) {
	defer func() {
		if recovered := recover(); recovered != nil {
			message, ok := recovered.(readError)
			if !ok {
				message = readError(fmt.Sprint(path, " cannot be read: ", recovered, r.getVersionHint()))
			}
			root = newStatement("error", 0).setText(string(message))
		}
	}()
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		r.readFormula(path)
		return newStatement("formula", 0, r.definitions...)
	}
	r.configureGoroot(path, environment)
	r.readRuntime()
	return newStatement("runtime", r.release, r.definitions...).setText(r.settings)
}

func main() {
	debug.SetGCPercent(800) // Nearly all allocations stay live until the exit.
	wordBits, err := strconv.ParseInt(os.Args[3], 10, 64)
	if err != nil {
		panic(err)
	}
	r := &reader{program: newProgram(os.Args[1], wordBits/8), indices: map[types.Object]int{},
		initializers: map[*types.Var]ast.Expr{}, removable: map[*types.Func]bool{}, trusted: map[*types.Func]bool{}}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	r.readSource(os.Args[2], os.Args[4:]).printTree(out)
}
