// The functions that take part in growing a slice and are not translated. Every report lists them.

package main

import (
	"go/ast"
	"go/types"
	"regexp"
	"sort"
	"strings"
)

// These functions cannot be interpreted. They are assumed to return, and mallocgc is assumed to
// allocate the requested size.
const memoryFunctions = "runtime.mallocgc runtime.memmove runtime.typedmemmove runtime.memclrNoHeapPointers runtime.bulkBarrierPreWriteSrcOnly"

// A panic within this many calls of a trusted function is rejected. Releases contain panics at
// greater depths.
const maxPanicSearchDepth = 3

// go1.27 fills the unused slots of mallocgc's dispatch tables with this function, which panics.
const unusedSlotFunction = "mallocPanic"

var growthFunctionPattern = regexp.MustCompile(`(?i)(grow|move)_?slice`)

// isMemoryFunction reports whether f is one of memoryFunctions, and if so records it as trusted.
func (r *reader) isMemoryFunction(f *types.Func) bool {
	if f == nil || !containsWord(memoryFunctions, f.FullName()) {
		return false
	}
	r.trusted[f] = true
	return true
}

// visitReferences calls visit for each name in n, outside branches that a constant disables.
func (r *reader) visitReferences(n ast.Node, visit func(*ast.Ident)) {
	ast.Inspect(n, func(n ast.Node) bool {
		if branch, ok := n.(*ast.IfStmt); ok && branch.Init == nil && branch.Else == nil && r.isConstantFalse(branch.Cond) {
			return false
		}
		if name, ok := n.(*ast.Ident); ok {
			visit(name)
		}
		return true
	})
}

// defineUnreadFunctions defines a "trusted" node for each trusted function, and an "unread" node
// for each function that they reach, with its call depth. An untranslated function whose name says
// that it grows or moves a slice is unread at depth 0.
func (r *reader) defineUnreadFunctions(runtime *types.Package) {
	depths := map[types.Object]int{}
	var queue []types.Object
	for f := range r.trusted {
		depths[f], queue = 0, append(queue, f)
	}
	sort.Slice(queue, func(i, j int) bool { return queue[i].Name() < queue[j].Name() })
	for ; len(queue) > 0; queue = queue[1:] {
		caller := queue[0]
		syntax := r.findDeclaration(caller) // A variable's initializer may be a table of functions.
		if declaration := r.functionDeclarations[caller]; declaration != nil {
			syntax = []ast.Node{declaration}
		}
		for _, n := range syntax {
			r.visitReferences(n, func(name *ast.Ident) {
				object := r.Uses[name]
				if object == types.Universe.Lookup("panic") && depths[caller] <= maxPanicSearchDepth && caller.Name() != unusedSlotFunction {
					r.rejectConstruct(name.Pos(), "a panic in ", caller.Name(), ", which is trusted to return,")
				}
				_, isFunction := object.(*types.Func)
				_, isVariable := object.(*types.Var)
				if _, seen := depths[object]; !seen && (isFunction || isVariable && isGlobal(object)) {
					depths[object], queue = depths[caller]+1, append(queue, object)
				}
			})
		}
	}
	for _, name := range runtime.Scope().Names() {
		object := runtime.Scope().Lookup(name)
		if _, isTranslated := r.indices[object]; !isTranslated && growthFunctionPattern.MatchString(name) {
			depths[object] = 0
		}
	}
	var nodes []*node
	for object, depth := range depths {
		if f, ok := object.(*types.Func); ok {
			op := map[bool]string{true: "trusted", false: "unread"}[r.trusted[f]]
			name := strings.TrimPrefix(strings.NewReplacer("(", "", ")", "", "*", "").Replace(f.FullName()), "runtime.")
			if r.trusted[f] {
				name = f.Name()
			}
			nodes = append(nodes, newStatement(op, depth).setText(name))
		}
	}
	sort.Slice(nodes, func(i, j int) bool { return nodes[i].text < nodes[j].text })
	r.definitions = append(r.definitions, nodes...)
}
