// The types of the subset: integers and bools, pointers that are only passed on, and flat structs
// of those.

package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

func isIntegerOrBool(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsInteger|types.IsBoolean) != 0
}

func isUnsafePointer(t types.Type) bool { return t.Underlying() == types.Typ[types.UnsafePointer] }

func (r *reader) isElementDescriptor(t types.Type) bool {
	return r.element != nil && types.Identical(t, r.element)
}

// flattenType returns the types of the scalars in a value of type t, or nil if t is unsupported.
func (r *reader) flattenType(t types.Type) (flattened []types.Type) {
	if t == nil {
		return nil
	}
	if isIntegerOrBool(t) || isUnsafePointer(t) || r.isElementDescriptor(t) {
		return []types.Type{t}
	}
	s, _ := t.Underlying().(*types.Struct)
	for i := 0; s != nil && i < s.NumFields(); i++ {
		field := s.Field(i).Type()
		if !isIntegerOrBool(field) && !isUnsafePointer(field) {
			return nil
		}
		flattened = append(flattened, field)
	}
	return flattened
}

func (r *reader) getIntType(t types.Type, at token.Pos) intType {
	if t == nil || t == types.Typ[types.Invalid] {
		r.failAt(at, "this depends on a declaration that has a type error or an undetermined build tag"+r.getVersionHint())
	}
	if !isIntegerOrBool(t) {
		r.rejectConstruct(at, "computing with the type ", t)
	}
	basic := types.Default(t).Underlying().(*types.Basic)
	if basic.Info()&types.IsBoolean != 0 {
		return boolType
	}
	return intType{8 * r.sizes.Sizeof(basic), basic.Info()&types.IsUnsigned == 0}
}

// getExactConstant returns the value of e, or nil if e is not constant. It rejects a value that
// depends on a type error.
func (r *reader) getExactConstant(e ast.Expr) constant.Value {
	value := r.Types[e].Value
	if value != nil {
		r.requireNoTransitiveError(e)
	}
	return value
}

// getConstant returns the value of e as an integer, or nil if e is no integer or bool constant.
func (r *reader) getConstant(e ast.Expr) constant.Value {
	value := r.getExactConstant(e)
	if value == nil {
		return nil
	}
	if value.Kind() == constant.Bool {
		return constant.MakeInt64(map[bool]int64{true: 1}[constant.BoolVal(value)])
	}
	if value = constant.ToInt(value); value.Kind() != constant.Int {
		return nil
	}
	return value
}

func (r *reader) equalsConstant(e ast.Expr, n int64) bool {
	value := r.getConstant(e)
	return value != nil && constant.Compare(value, token.EQL, constant.MakeInt64(n))
}

// isConstantFalse reports whether a constant makes condition false, as in `raceenabled && n > 0`.
func (r *reader) isConstantFalse(condition ast.Expr) bool {
	if left, _ := getOperands(condition, token.LAND); left != nil && r.isConstantFalse(left) {
		return true
	}
	return r.Types[condition].Value != nil && r.findTypeError(condition) == "" && r.equalsConstant(condition, 0)
}

func stripParens(e ast.Expr) ast.Expr {
	if inner, ok := e.(*ast.ParenExpr); ok {
		return stripParens(inner.X)
	}
	return e
}

// resolveObject returns the object that an identifier or a selector denotes, or nil.
func (r *reader) resolveObject(e ast.Expr) types.Object {
	switch e := stripParens(e).(type) {
	case *ast.Ident:
		return r.ObjectOf(e)
	case *ast.SelectorExpr:
		return r.ObjectOf(e.Sel)
	}
	return nil
}

func isGlobal(o types.Object) bool {
	return o != nil && o.Pkg() != nil && o.Parent() == o.Pkg().Scope()
}

// getLocalVariable returns the local variable that e denotes or selects a field of, or nil.
func (r *reader) getLocalVariable(e ast.Expr) *types.Var {
	if field, ok := stripParens(e).(*ast.SelectorExpr); ok {
		if s := r.Selections[field]; s == nil || s.Kind() != types.FieldVal || s.Indirect() {
			return nil
		}
		return r.getLocalVariable(field.X)
	}
	if v, ok := r.resolveObject(e).(*types.Var); ok && !isGlobal(v) {
		return v
	}
	return nil
}

func isBlank(e ast.Expr) bool { return types.ExprString(stripParens(e)) == "_" }

// A field of the element descriptor. The compiler writes descriptors, so fields are identified by
// index and not by name.
type descriptorField int

const (
	sizeField descriptorField = iota
	pointerBytesField
	otherField
	noField
)

// getElementField returns the field of the element descriptor that e reads.
func (r *reader) getElementField(e ast.Expr) descriptorField {
	field, ok := stripParens(e).(*ast.SelectorExpr)
	if !ok || r.getLocalVariable(field.X) == nil || !r.isElementDescriptor(r.TypeOf(field.X)) {
		return noField
	}
	s := r.Selections[field]
	if s == nil || s.Kind() != types.FieldVal || len(s.Index()) != 1 {
		return noField
	}
	fields := r.element.Underlying().(*types.Pointer).Elem().Underlying().(*types.Struct)
	uintptr := types.Typ[types.Uintptr]
	if types.Identical(fields.Field(0).Type(), uintptr) && types.Identical(s.Type(), uintptr) {
		switch s.Index()[0] {
		case 0:
			return sizeField
		case 1:
			return pointerBytesField
		}
	}
	return otherField
}

// getCallee returns the static callee of call, or nil, and the arguments with any receiver first.
func (r *reader) getCallee(call *ast.CallExpr) (*types.Func, []ast.Expr) {
	f, _ := r.resolveObject(call.Fun).(*types.Func)
	method, _ := stripParens(call.Fun).(*ast.SelectorExpr)
	s := r.Selections[method]
	if f == nil || s == nil {
		return f, call.Args
	}
	if s.Kind() != types.MethodVal || !types.Identical(s.Recv(), f.Type().(*types.Signature).Recv().Type()) {
		return nil, nil
	}
	return f, append([]ast.Expr{method.X}, call.Args...)
}

func (r *reader) getBuiltinName(call *ast.CallExpr) string {
	if b, ok := r.resolveObject(call.Fun).(*types.Builtin); ok {
		return b.Name()
	}
	return ""
}
