// Expressions become operations on integers of a known width. A bool is 0 or 1.

package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
)

func (t *translator) newZeroValues(valueType types.Type) (zeros []*node) {
	for range t.flattenType(valueType) {
		zeros = append(zeros, newNode("constant", intType{}, 0))
	}
	return zeros
}

// translateValues flattens structs into their fields. An unsafe.Pointer is represented by the number
// of bytes allocated for it, so it can be copied but not computed with. A descriptor is a dummy 0.
func (t *translator) translateValues(list ...ast.Expr) (flattened []*node) {
	for _, e := range list {
		valueType := t.TypeOf(e)
		call, isCall := stripParens(e).(*ast.CallExpr)
		literal, isLiteral := stripParens(e).(*ast.CompositeLit)
		switch {
		case valueType == nil || isIntegerOrBool(valueType):
			flattened = append(flattened, t.translateInteger(e))
		case t.isElementDescriptor(valueType) && !t.analyzeEffects(e).hasSideEffect,
			isUnsafePointer(valueType) && isCall && t.Types[call.Fun].IsType() && t.isAddressOfGlobal(call.Args[0]):
			flattened = append(flattened, t.newZeroValues(valueType)...)
		case isCall && !t.Types[call.Fun].IsType():
			flattened = append(flattened, t.translateCall(call))
		case isLiteral && t.flattenType(valueType) != nil:
			flattened = append(flattened, t.translateStructLiteral(literal))
		case t.getLocalVariable(e) != nil:
			flattened = append(flattened, t.readVariable(e)...)
		default:
			t.rejectConstruct(e.Pos(), types.ExprString(e), ", of the type ", valueType, ",")
		}
	}
	return flattened
}

func (t *translator) readVariable(e ast.Expr) []*node {
	t.liveVariables[t.getLocalVariable(e)] = true
	return t.getSlots(e)
}

// translateStructLiteral returns a call of a generated constructor. Its arguments are the operands
// of literal, which are thus evaluated in source order, and its results are the fields.
func (t *translator) translateStructLiteral(literal *ast.CompositeLit) *node {
	structType, ok := t.TypeOf(literal).Underlying().(*types.Struct)
	if !ok {
		t.rejectConstruct(literal.Pos(), types.ExprString(literal))
	}
	if _, ok := t.constructors[literal]; !ok {
		t.constructors[literal] = t.defineConstructor(literal, structType)
	}
	call := newStatement("call", t.constructors[literal])
	for _, element := range literal.Elts {
		call.children = append(call.children, t.translateValues(getFieldValue(element))...)
	}
	return call
}

func (t *translator) defineConstructor(literal *ast.CompositeLit, structType *types.Struct) int {
	var results []*node
	for i := 0; i < structType.NumFields(); i++ {
		results = append(results, newStatement("variable", len(literal.Elts)+i))
	}
	body := newBlock()
	for i, element := range literal.Elts {
		fieldIndex := i
		if keyed, ok := element.(*ast.KeyValueExpr); ok {
			for fieldIndex = 0; structType.Field(fieldIndex) != t.resolveObject(keyed.Key); fieldIndex++ {
			}
		}
		body.children = append(body.children, newAssign(results[fieldIndex:][:1], newStatement("variable", i)))
	}
	return t.addDefinition(newStatement("function", len(literal.Elts)+len(results), append([]*node{body}, results...)...))
}

func (t *translator) translateInteger(e ast.Expr) *node {
	valueType := t.getIntType(t.TypeOf(e), e.Pos())
	if t.getConstant(e) != nil {
		return t.translateConstant(e)
	}
	switch e := stripParens(e).(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return t.translateName(e, valueType)
	case *ast.IndexExpr:
		return t.composeLookups(newNode("lookup", valueType, t.defineTable(e.X), t.translateInteger(e.Index)).setText(t.formatPosition(e.Pos())))
	case *ast.CallExpr:
		return t.translateCall(e)
	case *ast.BinaryExpr:
		if idiom := t.translateIdiom(e); idiom != nil {
			return idiom
		}
		return t.translateOperation(e.Op, t.translateInteger(e.X), t.translateInteger(e.Y), e.OpPos)
	case *ast.UnaryExpr:
		switch x := t.translateInteger(e.X); e.Op {
		case token.ADD:
			return x
		case token.SUB:
			return newNode("-", valueType, 0, newNode("constant", valueType, 0), x)
		case token.XOR:
			return newComplement(x)
		case token.NOT:
			return newNot(x)
		}
	}
	t.rejectConstruct(e.Pos(), types.ExprString(e))
	return nil
}

func (t *translator) translateName(e ast.Expr, valueType intType) *node {
	switch field := t.getElementField(e); {
	case field == sizeField:
		return newNode("size", valueType, 0)
	case field != noField:
		t.rejectConstruct(e.Pos(), types.ExprString(e), ", which is neither the element's size nor a test for pointers,")
	case t.getLocalVariable(e) != nil:
		return t.readVariable(e)[0]
	}
	return t.translateConstant(t.getInitializer(e))
}

func newComplement(x *node) *node {
	ones := newNode("convert", x.intType, 0, newNode("constant", intType{8, true}, -1))
	return newNode("-", x.intType, 0, ones, x)
}

func (t *translator) translateOperation(op token.Token, x, y *node, at token.Pos) *node {
	switch op {
	case token.LAND:
		return newIf(x, y, newBool(0))
	case token.LOR:
		return newIf(x, newBool(1), y)
	case token.EQL, token.LSS, token.GTR:
		return newNode(op.String(), boolType, 0, x, y)
	case token.NEQ:
		return newNot(t.translateOperation(token.EQL, x, y, at))
	case token.GEQ:
		return newNot(t.translateOperation(token.LSS, x, y, at))
	case token.LEQ:
		return newNot(t.translateOperation(token.GTR, x, y, at))
	case token.AND_NOT:
		return t.translateOperation(token.AND, x, newComplement(y), at)
	}
	return newNode(op.String(), x.intType, 0, x, y).setText(t.formatPosition(at))
}

func getOperands(e ast.Expr, op token.Token) (x, y ast.Expr) {
	if binary, ok := stripParens(e).(*ast.BinaryExpr); ok && binary.Op == op {
		return binary.X, binary.Y
	}
	return nil, nil
}

// translateIdiom rewrites a comparison whose left operand has no symbolic encoding, or returns nil.
func (t *translator) translateIdiom(e *ast.BinaryExpr) *node {
	if left := t.TypeOf(e.X); left == nil || !isIntegerOrBool(left) || t.getIntType(left, e.Pos()).signed {
		return nil
	}
	// a|b is below a power of two exactly if a and b are.
	if a, b := getOperands(e.X, token.OR); a != nil && e.Op == token.LSS && t.getConstant(e.Y) != nil {
		if n, exact := constant.Uint64Val(t.getConstant(e.Y)); exact && n != 0 && n&(n-1) == 0 {
			newLessThanBound := func(x ast.Expr) *node {
				return newNode("<", boolType, 0, t.translateInteger(x), t.translateInteger(e.Y))
			}
			return newNode("&", boolType, 0, newLessThanBound(a), newLessThanBound(b))
		}
	}
	if !t.equalsConstant(e.Y, 0) || e.Op != token.EQL && e.Op != token.NEQ && e.Op != token.GTR {
		return nil
	}
	var isZero *node
	if t.getElementField(e.X) == pointerBytesField {
		isZero = newNot(newNode("pointers", boolType, 0))
	} else if a, b := getOperands(e.X, token.AND); a != nil && t.isPredecessor(b, a) {
		isZero = newNode("is_zero_or_power_of_two", boolType, 0, t.translateInteger(a))
	} else if a != nil && t.isPredecessor(a, b) {
		isZero = newNode("is_zero_or_power_of_two", boolType, 0, t.translateInteger(b))
	}
	if isZero == nil || e.Op == token.EQL {
		return isZero
	}
	return newNot(isZero)
}

// isPredecessor reports whether less is `x - 1`. It compares text, which omits the contents of literals.
func (t *translator) isPredecessor(less, x ast.Expr) bool {
	hasNoLiteral := true
	ast.Inspect(x, func(n ast.Node) bool {
		_, isLiteral := n.(*ast.CompositeLit)
		hasNoLiteral = hasNoLiteral && !isLiteral
		return hasNoLiteral
	})
	from, one := getOperands(less, token.SUB)
	return hasNoLiteral && from != nil && t.equalsConstant(one, 1) && types.ExprString(stripParens(from)) == types.ExprString(stripParens(x))
}

func (t *translator) translateLength(table ast.Expr) *node {
	return newNode("constant", t.getIntType(types.Typ[types.Int], table.Pos()), len(t.getTable(table).children))
}

func (t *translator) getTable(table ast.Expr) *node {
	index := t.defineTable(table)
	return t.definitions[index]
}

func (t *translator) translateCall(call *ast.CallExpr) *node {
	var valueType intType
	if result := t.TypeOf(call); result != nil && isIntegerOrBool(result) {
		valueType = t.getIntType(result, call.Pos())
	}
	f, arguments := t.getCallee(call)
	switch name := t.getBuiltinName(call); {
	case t.Types[call.Fun].IsType():
		return newNode("convert", valueType, 0, t.translateInteger(call.Args[0]))
	case name == "len":
		return t.translateLength(call.Args[0])
	case name == "min" || name == "max":
		result := t.translateInteger(call.Args[0])
		for _, argument := range call.Args[1:] {
			result = newNode(name, valueType, 0, result, t.translateInteger(argument))
		}
		return result
	case f == nil:
		t.rejectConstruct(call.Pos(), "a call of ", types.ExprString(call.Fun))
	case t.isMemoryFunction(f) && f.Name() == "mallocgc" && !t.analyzeEffects(call).hasSideEffect:
		return t.translateInteger(arguments[0])
	case t.isMemoryFunction(f):
		t.rejectConstruct(call.Pos(), "a call of ", f.Name(), " with arguments that may panic or may change a variable")
	case t.isAssemblyTrailingZeros(f):
		t.trusted[f] = true
		return newNode("trailing_zeros", valueType, 0, t.translateInteger(call.Args[0])).setText(t.formatPosition(call.Pos()))
	}
	defer t.addCallerToError(f, call.Pos())
	return newNode("call", valueType, t.translateFunction(f, call.Pos()), t.translateValues(arguments...)...)
}

// Up to go1.20, 386 implements these functions only in assembly.
func (r *reader) isAssemblyTrailingZeros(f *types.Func) bool {
	name := strings.TrimPrefix(f.FullName(), "runtime/internal/sys.")
	return (name == "Ctz32" || name == "Ctz64" || name == "TrailingZeros32" || name == "TrailingZeros64") && r.functionDeclarations[f].Body == nil
}

// addCallerToError, when deferred, appends the call of f to the message of a readError.
func (t *translator) addCallerToError(f *types.Func, at token.Pos) {
	recovered := recover()
	if text, ok := recovered.(readError); ok && !strings.HasPrefix(string(text), t.formatPosition(at)+":") {
		panic(text + readError("\n  reached through the call of "+f.Name()+" at "+t.formatPosition(at)))
	} else if recovered != nil {
		panic(recovered)
	}
}
