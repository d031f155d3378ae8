// Dead code elimination. A statement may be removed if it terminates, cannot panic, and writes only
// variables that nothing reads. Any construct that is not listed here is translated or rejected.

package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

type effects struct {
	*reader
	writes        []*types.Var
	hasJump       bool // The code contains a return or a break.
	hasSideEffect bool // The code may panic, loop forever, or write to memory.
}

func (r *reader) analyzeEffects(n ast.Node) *effects {
	e := &effects{reader: r}
	e.addNodes(n)
	return e
}

func (e *effects) addNodes(nodes ...ast.Node) {
	for _, n := range nodes {
		if n != nil {
			ast.Inspect(n, e.visitNode)
		}
	}
}

func (e *effects) requirePure(isPure bool) { e.hasSideEffect = e.hasSideEffect || !isPure }

// visitNode returns whether the children of n remain to be visited.
func (e *effects) visitNode(n ast.Node) bool {
	switch n := n.(type) {
	case nil, *ast.BlockStmt, *ast.ExprStmt, *ast.EmptyStmt, *ast.DeclStmt, *ast.SwitchStmt, *ast.CaseClause:
		return true
	case *ast.GenDecl:
		return n.Tok == token.VAR
	case *ast.ReturnStmt:
		e.hasJump = true
		return true
	case *ast.BranchStmt:
		e.hasJump = true
		e.requirePure(n.Tok == token.BREAK && n.Label == nil)
	case *ast.IfStmt:
		if !e.isConstantFalse(n.Cond) {
			return true
		}
		e.addNodes(n.Init, n.Else)
	case *ast.ValueSpec:
		for _, name := range n.Names {
			e.recordWrite(name)
			// The descriptor would be nil.
			e.requirePure(n.Values != nil || !e.isElementDescriptor(e.TypeOf(name)))
		}
		e.addExpressions(n.Values)
	case *ast.AssignStmt:
		for _, target := range n.Lhs {
			e.recordWrite(target)
		}
		e.requirePure(e.cannotPanic(getAssignmentOperator(n.Tok), n.Rhs[0]))
		e.addExpressions(n.Rhs)
	case *ast.IncDecStmt:
		e.recordWrite(n.X)
	case *ast.ForStmt:
		e.visitCopyLoop(n)
	case *ast.CallExpr:
		if e.getConstant(n) == nil {
			e.visitCall(n)
		}
	case ast.Expr:
		return e.getConstant(n) == nil && e.visitExpression(n)
	default:
		e.hasSideEffect = true
	}
	return false
}

func (e *effects) addExpressions(list []ast.Expr) {
	for _, x := range list {
		e.addNodes(x)
	}
}

func (e *effects) recordWrite(target ast.Expr) {
	if !isBlank(target) {
		v := e.getLocalVariable(target)
		e.requirePure(v != nil && e.flattenType(v.Type()) != nil)
		e.writes = append(e.writes, v)
	}
}

// getAssignmentOperator maps += to +, and so on. It returns token.ILLEGAL for = and :=.
func getAssignmentOperator(assignment token.Token) token.Token {
	if token.ADD_ASSIGN <= assignment && assignment <= token.AND_NOT_ASSIGN {
		return assignment - token.ADD_ASSIGN + token.ADD
	}
	return token.ILLEGAL
}

func (e *effects) cannotPanic(op token.Token, right ast.Expr) bool {
	switch op {
	case token.QUO, token.REM:
		return e.getConstant(right) != nil && !e.equalsConstant(right, 0)
	case token.SHL, token.SHR:
		return e.getConstant(right) != nil || !e.getIntType(e.TypeOf(right), right.Pos()).signed
	}
	return true
}

func (e *effects) visitExpression(x ast.Expr) bool {
	e.requirePure(e.flattenType(e.TypeOf(x)) != nil)
	switch x := x.(type) {
	case *ast.ParenExpr:
		return true
	case *ast.BinaryExpr:
		if e.Types[x.Y].IsNil() {
			e.addNodes(x.X)
			return false
		}
		e.requirePure(e.cannotPanic(x.Op, x.Y))
		return true
	case *ast.UnaryExpr:
		e.requirePure(x.Op != token.AND && x.Op != token.ARROW)
		return true
	case *ast.CompositeLit:
		for _, field := range x.Elts {
			e.addNodes(getFieldValue(field))
		}
	case *ast.Ident, *ast.SelectorExpr:
		// Other descriptors are rejected, so a variable can hold only the entry point's descriptor.
		global := e.readsGlobal(x) && !e.isElementDescriptor(e.TypeOf(x))
		local := e.getLocalVariable(x)
		e.requirePure(global || local != nil && e.flattenType(local.Type()) != nil || e.getElementField(x) != noField && !e.isElementDescriptor(e.TypeOf(x)))
	default:
		e.hasSideEffect = true
	}
	return false
}

func getFieldValue(field ast.Expr) ast.Expr {
	if keyed, ok := field.(*ast.KeyValueExpr); ok {
		return keyed.Value
	}
	return field
}

// readsGlobal reports whether x is a package variable, or a field of one without indirection.
func (r *reader) readsGlobal(x ast.Expr) bool {
	if field, ok := stripParens(x).(*ast.SelectorExpr); ok && r.Selections[field] != nil {
		s := r.Selections[field]
		return s.Kind() == types.FieldVal && !s.Indirect() && r.readsGlobal(field.X)
	}
	v, ok := r.resolveObject(x).(*types.Var)
	return ok && isGlobal(v)
}

func (r *reader) isAddressOfGlobal(x ast.Expr) bool {
	address, ok := stripParens(x).(*ast.UnaryExpr)
	return ok && address.Op == token.AND && r.readsGlobal(address.X)
}

func (e *effects) visitCall(call *ast.CallExpr) {
	f, arguments := e.getCallee(call)
	switch name := e.getBuiltinName(call); {
	case e.Types[call.Fun].IsType():
		// The address of a local, or of the element descriptor, would let a callee change it.
		operand := stripParens(call.Args[0])
		e.requirePure(e.flattenType(e.TypeOf(call)) != nil && !e.isElementDescriptor(e.TypeOf(call)) && !e.isElementDescriptor(e.TypeOf(operand)))
		if !e.isAddressOfGlobal(operand) {
			e.addNodes(operand)
		}
	case name == "min" || name == "max" || name == "Add":
		e.addExpressions(call.Args)
	case e.isMemoryFunction(f):
		for _, argument := range arguments {
			if !e.Types[argument].IsNil() {
				e.addNodes(argument)
			}
		}
	default:
		e.requirePure(f != nil && e.isRemovable(f))
		e.addExpressions(arguments)
	}
}

func (r *reader) isRemovable(f *types.Func) bool {
	if _, seen := r.removable[f]; !seen {
		r.removable[f] = false // A recursive call may not terminate.
		if declaration := r.functionDeclarations[f]; declaration != nil && declaration.Body != nil && r.hasSupportedSignature(f) {
			r.requireNoError(declaration)
			r.removable[f] = !r.analyzeEffects(declaration.Body).hasSideEffect
		}
	}
	return r.removable[f]
}

// visitCopyLoop accepts the one loop that copies an element at a time, up to go1.11:
// `for i := uintptr(0); i < bytes; i += size { typedmemmove(...) }`.
func (e *effects) visitCopyLoop(loop *ast.ForStmt) {
	condition, _ := loop.Cond.(*ast.BinaryExpr)
	step, _ := loop.Post.(*ast.AssignStmt)
	if condition == nil || condition.Op != token.LSS || step == nil || step.Tok != token.ADD_ASSIGN || len(loop.Body.List) != 1 ||
		e.release == 0 || e.release > 11 {
		e.hasSideEffect = true
		return
	}
	var callee *types.Func
	if statement, ok := loop.Body.List[0].(*ast.ExprStmt); ok {
		if call, ok := statement.X.(*ast.CallExpr); ok {
			callee, _ = e.getCallee(call)
		}
	}
	counter, isName := condition.X.(*ast.Ident)
	e.requirePure(e.isMemoryFunction(callee) && isName && e.resolveObject(counter) == e.resolveObject(step.Lhs[0]) &&
		e.getLocalVariable(condition.Y) != nil && e.getElementField(step.Rhs[0]) == sizeField)
	e.addNodes(loop.Init, condition, step, loop.Body)
}
