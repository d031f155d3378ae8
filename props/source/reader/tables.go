// Tables and other variables that are initialized with constants and never written.

package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

const maxTableLength = 1 << 16

// defineTable returns the index of a definition that holds the entries of an array, slice or string.
func (r *reader) defineTable(e ast.Expr) int {
	o := r.resolveObject(e)
	if index, ok := r.indices[o]; ok {
		return index
	}
	index := r.addDefinition(newStatement("table", 0, r.translateEntries(e)...))
	if o != nil {
		r.indices[o] = index
	}
	return index
}

func (r *reader) translateEntries(e ast.Expr) (entries []*node) {
	r.requireNoTransitiveError(e)
	if value := r.Types[e].Value; value != nil && value.Kind() == constant.String {
		for _, b := range []byte(constant.StringVal(value)) {
			entries = append(entries, newNode("constant", intType{bits: 8}, b))
		}
		return entries
	}
	if list, ok := r.TypeOf(e).Underlying().(interface{ Elem() types.Type }); ok {
		if _, ok := list.Elem().Underlying().(*types.Basic); !ok {
			r.rejectConstruct(e.Pos(), "a table of the type ", r.TypeOf(e))
		}
	}
	literal, ok := stripParens(e).(*ast.CompositeLit)
	if !ok {
		return r.translateEntries(r.getInitializer(e))
	}
	if !isArrayOrSlice(r.TypeOf(literal)) {
		r.rejectConstruct(e.Pos(), "a table of the type ", r.TypeOf(literal))
	}
	for _, entry := range literal.Elts {
		entries = append(entries, r.translateConstant(entry))
	}
	if array, ok := r.TypeOf(literal).Underlying().(*types.Array); ok {
		if array.Len() > maxTableLength {
			r.rejectConstruct(e.Pos(), "a table of more than ", maxTableLength, " entries")
		}
		for int64(len(entries)) < array.Len() {
			entries = append(entries, newNode("constant", r.getIntType(array.Elem(), e.Pos()), 0))
		}
	}
	return entries
}

// composeLookups merges a[b[i]] into one table if every entry of b is an index of a, which speeds up proofs.
func (r *reader) composeLookups(outer *node) *node {
	inner := outer.children[0]
	if inner.op != "lookup" {
		return outer
	}
	entries, composed := r.definitions[outer.value.(int)].children, newStatement("table", 0)
	for _, index := range r.definitions[inner.value.(int)].children {
		i, err := strconv.Atoi(fmt.Sprint(index.value))
		if err != nil || i < 0 || i >= len(entries) {
			return outer
		}
		composed.children = append(composed.children, entries[i])
	}
	return newNode("lookup", outer.intType, r.addDefinition(composed), inner.children[0]).setText(inner.text)
}

func isArrayOrSlice(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Array, *types.Slice:
		return true
	}
	return false
}

func (r *reader) translateConstant(e ast.Expr) *node {
	value := r.getConstant(e)
	if value == nil {
		r.rejectConstruct(e.Pos(), types.ExprString(e), ", where a constant is expected,")
	}
	t := r.getIntType(r.TypeOf(e), e.Pos())
	if constant.BitLen(value) > 64 {
		r.rejectConstruct(e.Pos(), "a constant of more than 64 bits")
	}
	return newNode("constant", t, value.ExactString())
}

// getInitializer returns the initializer of the variable at use. It rejects a variable that may be
// written.
func (r *reader) getInitializer(use ast.Expr) (value ast.Expr) {
	v, ok := r.resolveObject(use).(*types.Var)
	if !ok || v.IsField() {
		r.rejectConstruct(use.Pos(), "reading ", types.ExprString(use))
	}
	if path := v.Pkg().Path(); isGlobal(v) && v.Exported() && path != "main" && !strings.Contains(path, "internal/") {
		r.rejectConstruct(use.Pos(), v.Name(), ", which any program can change,")
	}
	if r.initializers[v] != nil {
		return r.initializers[v]
	}
	if isGlobal(v) {
		r.rejectSymbolAlias(v)
	}
	var ancestors []ast.Node
	for _, file := range r.files {
		ast.Inspect(file, func(n ast.Node) bool {
			if n == nil {
				ancestors = ancestors[:len(ancestors)-1]
				return false
			}
			// A name that the type checker did not resolve may denote v too.
			if name, ok := n.(*ast.Ident); ok && name.Name == v.Name() {
				if o := r.ObjectOf(name); r.Defs[name] == v {
					value = findInitializer(name, ancestors[len(ancestors)-1])
				} else if (o == v || o == nil) && !r.isReadOnlyUse(name, ancestors, isArrayOrSlice(v.Type())) {
					r.rejectConstruct(use.Pos(), v.Name(), ", which ", r.formatPosition(name.Pos()), " may change,")
				}
			}
			ancestors = append(ancestors, n)
			return true
		})
	}
	if value == nil {
		r.rejectConstruct(use.Pos(), v.Name(), ", whose declaration gives it no constant,")
	}
	r.requireNoTransitiveError(value)
	r.initializers[v] = value
	return value
}

func findInitializer(name ast.Expr, declaration ast.Node) ast.Expr {
	var names, values []ast.Expr
	switch d := declaration.(type) {
	case *ast.ValueSpec:
		names, values = convertToExpressions(d.Names), d.Values
	case *ast.AssignStmt:
		names, values = d.Lhs, d.Rhs
	}
	for i := range values {
		if len(names) == len(values) && names[i] == name {
			return values[i]
		}
	}
	return nil
}

func convertToExpressions(names []*ast.Ident) (list []ast.Expr) {
	for _, name := range names {
		list = append(list, name)
	}
	return list
}

// isReadOnlyUse reports whether the ancestors of e, innermost last, neither write nor alias it. If
// list is true, e is an array or a slice, and may only be indexed, ranged over or passed to len.
func (r *reader) isReadOnlyUse(e ast.Expr, ancestors []ast.Node, list bool) bool {
	outer := ancestors[:len(ancestors)-1]
	switch parent := ancestors[len(outer)].(type) {
	case *ast.ParenExpr:
		return r.isReadOnlyUse(parent, outer, list)
	case *ast.SelectorExpr:
		return parent.Sel == e && r.isReadOnlyUse(parent, outer, list)
	case *ast.IndexExpr:
		return parent.Index == e || r.isReadOnlyUse(parent, outer, false)
	case *ast.RangeStmt:
		return parent.X == e
	case *ast.CallExpr:
		return !list || r.getBuiltinName(parent) == "len"
	case *ast.UnaryExpr:
		return parent.Op != token.AND
	case *ast.IncDecStmt:
		return false
	case *ast.AssignStmt:
		return !list && e.Pos() > parent.TokPos
	}
	return !list
}
