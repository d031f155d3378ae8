// Statements are lowered to blocks, assignments, ifs, infinite loops, and breaks out of a block.

package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"strings"
)

const functionLabel = 1

// A jumpTarget is the block that a break or a continue exits.
type jumpTarget struct {
	token token.Token
	name  string
	label int
}

// A translator holds the state of the translation of one function.
type translator struct {
	*reader
	slots         map[*types.Var][]*node
	slotCount     int
	constructors  map[*ast.CompositeLit]int // Indices of definitions.
	results       []*node
	liveVariables map[*types.Var]bool // The variables that translated code reads.
	jumpTargets   []jumpTarget
	labelCount    int
}

func getSignatureVariables(f *types.Func) (parameters, results []*types.Var) {
	signature := f.Type().(*types.Signature)
	if signature.Recv() != nil {
		parameters = append(parameters, signature.Recv())
	}
	for i := 0; i < signature.Params().Len(); i++ {
		parameters = append(parameters, signature.Params().At(i))
	}
	for i := 0; i < signature.Results().Len(); i++ {
		results = append(results, signature.Results().At(i))
	}
	return parameters, results
}

func (r *reader) hasSupportedSignature(f *types.Func) bool {
	parameters, results := getSignatureVariables(f)
	for i, v := range append(parameters, results...) {
		if r.flattenType(v.Type()) == nil || i >= len(parameters) && r.isElementDescriptor(v.Type()) {
			return false
		}
	}
	return f.Type().(*types.Signature).TypeParams() == nil
}

// translateFunction returns the index of the definition of f.
func (r *reader) translateFunction(f *types.Func, calledAt token.Pos) int {
	if index, ok := r.indices[f]; ok {
		return index
	}
	declaration := r.functionDeclarations[f]
	if declaration == nil || declaration.Body == nil {
		r.rejectConstruct(calledAt, "a call of ", f.Name(), ", which has no body in Go,")
	}
	r.requireNoError(declaration)
	if !r.hasSupportedSignature(f) {
		r.rejectConstruct(calledAt, "a call of ", types.ObjectString(f, (*types.Package).Name))
	}
	definition := newStatement("function", 0).setText(f.FullName() + " " + formatType(f.Type()))
	r.indices[f] = r.addDefinition(definition)

	t := &translator{reader: r, slots: map[*types.Var][]*node{}, constructors: map[*ast.CompositeLit]int{},
		liveVariables: map[*types.Var]bool{}, labelCount: functionLabel}
	parameters, results := getSignatureVariables(f)
	for _, v := range parameters {
		t.getVariableSlots(v)
	}
	for _, v := range results {
		t.results = append(t.results, t.getVariableSlots(v)...)
		t.liveVariables[v] = true
	}
	// Iterate to a fixed point: a live statement reads variables, whose assignments become live too.
	for known := -1; known != len(t.liveVariables); {
		known = len(t.liveVariables)
		definition.children = append([]*node{newStatement("block", functionLabel, t.translateStatements(declaration.Body.List)...)}, t.results...)
	}
	definition.value = t.slotCount
	return r.indices[f]
}

func (t *translator) allocateSlots(valueType types.Type, at token.Pos) (slots []*node) {
	if t.flattenType(valueType) == nil {
		t.getIntType(valueType, at)
	}
	for _, field := range t.flattenType(valueType) {
		slot := newStatement("variable", t.slotCount)
		if isIntegerOrBool(field) {
			slot.intType = t.getIntType(field, at)
		}
		slots = append(slots, slot)
		t.slotCount++
	}
	return slots
}

// getVariableSlots returns one slot for each scalar in v.
func (t *translator) getVariableSlots(v *types.Var) []*node {
	if t.slots[v] == nil {
		t.slots[v] = t.allocateSlots(v.Type(), v.Pos())
	}
	return t.slots[v]
}

// getSlots returns the slots of e, which must be a local variable or a field of one.
func (t *translator) getSlots(e ast.Expr) []*node {
	if t.getLocalVariable(e) == nil {
		t.rejectConstruct(e.Pos(), "an assignment to ", types.ExprString(e))
	}
	slots := t.getVariableSlots(t.getLocalVariable(e))
	if field, ok := stripParens(e).(*ast.SelectorExpr); ok {
		return slots[t.Selections[field].Index()[0]:][:1]
	}
	return slots
}

func (t *translator) isDeadCode(s ast.Stmt) bool {
	e := t.analyzeEffects(s)
	for _, v := range e.writes {
		e.requirePure(!t.liveVariables[v])
	}
	return !e.hasSideEffect && !e.hasJump
}

func (t *translator) translateStatements(statements []ast.Stmt) (translated []*node) {
	for _, s := range statements {
		if s != nil && !t.isDeadCode(s) {
			translated = append(translated, t.translateStatement(s, ""))
		}
	}
	return translated
}

func (t *translator) translateBlock(statements ...ast.Stmt) *node {
	return newBlock(t.translateStatements(statements)...)
}

func (t *translator) translateStatement(s ast.Stmt, name string) *node {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return t.translateBlock(s.List...)
	case *ast.LabeledStmt:
		return t.translateStatement(s.Stmt, s.Label.Name)
	case *ast.DeclStmt:
		return t.translateDeclaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if op := getAssignmentOperator(s.Tok); op != token.ILLEGAL {
			return newAssign(t.getSlots(s.Lhs[0]), t.translateOperation(op, t.translateInteger(s.Lhs[0]), t.translateInteger(s.Rhs[0]), s.TokPos))
		}
		return t.translateAssignment(s.Lhs, s.Rhs)
	case *ast.IncDecStmt:
		x := t.translateInteger(s.X)
		return newAssign(t.getSlots(s.X), newNode(s.Tok.String()[:1], x.intType, 0, x, newNode("constant", x.intType, 1)))
	case *ast.ExprStmt:
		return t.translateCallStatement(s.X)
	case *ast.IfStmt:
		if t.isConstantFalse(s.Cond) {
			return t.translateBlock(s.Init, s.Else)
		}
		return newBlock(t.translateBlock(s.Init), t.translateIf(s))
	case *ast.SwitchStmt:
		return t.translateSwitch(s, name)
	case *ast.ForStmt:
		condition := newBool(1)
		if s.Cond != nil {
			condition = t.translateInteger(s.Cond)
		}
		return newBlock(t.translateBlock(s.Init), t.translateLoop(name, condition, newBlock(), s.Body, t.translateBlock(s.Post)))
	case *ast.RangeStmt:
		return t.translateRange(s, name)
	case *ast.ReturnStmt:
		if s.Results == nil {
			return newBreak(functionLabel)
		}
		return newBlock(newAssign(t.results, t.translateValues(s.Results...)...), newBreak(functionLabel))
	case *ast.BranchStmt:
		for i := len(t.jumpTargets) - 1; i >= 0; i-- {
			if jumpTarget := t.jumpTargets[i]; jumpTarget.token == s.Tok && (s.Label == nil || s.Label.Name == jumpTarget.name) {
				return newBreak(jumpTarget.label)
			}
		}
		t.rejectConstruct(s.Pos(), s.Tok)
	}
	kind := strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%T", s), "*ast."), "Stmt")
	t.rejectConstruct(s.Pos(), "a ", strings.ToLower(kind), " statement")
	return nil
}

// translateIf omits the condition of s where the result does not depend on it. This eliminates the
// runtime's tests of descriptor flags and of pointers, which are unsupported.
func (t *translator) translateIf(s *ast.IfStmt) *node {
	then, otherwise := t.translateBlock(s.Body), t.translateBlock(s.Else)
	if reflect.DeepEqual(then, otherwise) && !t.analyzeEffects(s.Cond).hasSideEffect {
		return then
	}
	// After `if p != nil { p = unsafe.Pointer(&zerobase) }`, p has 0 bytes in either case.
	pointer, right := getOperands(s.Cond, token.NEQ)
	if s.Else == nil && t.Types[right].IsNil() && isUnsafePointer(t.TypeOf(pointer)) && t.getLocalVariable(pointer) != nil &&
		reflect.DeepEqual(then, newBlock(newBlock(newAssign(t.getSlots(pointer), t.newZeroValues(t.TypeOf(pointer))...)))) {
		return then
	}
	return newIf(t.translateInteger(s.Cond), then, otherwise)
}

func (t *translator) translateDeclaration(d *ast.GenDecl) *node {
	all := newBlock()
	for _, spec := range d.Specs {
		v := spec.(*ast.ValueSpec)
		if v.Values != nil {
			all.children = append(all.children, t.translateAssignment(convertToExpressions(v.Names), v.Values))
			continue
		}
		for _, name := range v.Names {
			if t.isElementDescriptor(t.TypeOf(name)) {
				t.rejectConstruct(name.Pos(), "a nil pointer")
			}
			all.children = append(all.children, newAssign(t.getSlots(name), t.newZeroValues(t.TypeOf(name))...))
		}
	}
	return all
}

func (t *translator) translateAssignment(targets, values []ast.Expr) *node {
	if name, ok := targets[0].(*ast.Ident); ok && len(targets) == 1 && t.Defs[name] != nil && isArrayOrSlice(t.TypeOf(name)) {
		t.defineTable(name)
		return newBlock()
	}
	var slots []*node
	for i, target := range targets {
		if !isBlank(target) {
			slots = append(slots, t.getSlots(target)...)
		} else if tuple, ok := t.TypeOf(values[0]).(*types.Tuple); ok {
			slots = append(slots, t.allocateSlots(tuple.At(i).Type(), target.Pos())...)
		} else {
			slots = append(slots, t.allocateSlots(t.TypeOf(values[i]), target.Pos())...)
		}
	}
	return newAssign(slots, t.translateValues(values...)...)
}

func (t *translator) translateCallStatement(e ast.Expr) *node {
	call, ok := stripParens(e).(*ast.CallExpr)
	if !ok || t.getBuiltinName(call) != "panic" {
		return newAssign(nil, t.translateValues(e)...)
	}
	// append panics with a runtime.errorString. A value of any other type is printed with its type.
	argument := stripParens(call.Args[0])
	text := t.getExactConstant(argument)
	if text == nil || text.Kind() != constant.String {
		t.rejectConstruct(call.Pos(), "a panic with anything but a constant string")
	}
	if runtime := t.packages["runtime"]; runtime != nil {
		if o := runtime.Scope().Lookup("errorString"); o != nil && types.Identical(o.Type(), t.TypeOf(argument)) {
			return newStatement("panic", 0).setText(constant.StringVal(text))
		}
	}
	return newStatement("panic", 0).setText(fmt.Sprint(t.TypeOf(argument), "(", text.ExactString(), ")"))
}

// translateWithJumpTarget returns the block that a break or a continue in the result of inner exits.
func (t *translator) translateWithJumpTarget(jump token.Token, name string, inner func(label int) *node) *node {
	t.labelCount++
	label := t.labelCount
	t.jumpTargets = append(t.jumpTargets, jumpTarget{jump, name, label})
	defer func() { t.jumpTargets = t.jumpTargets[:len(t.jumpTargets)-1] }()
	return newStatement("block", label, inner(label))
}

func (t *translator) translateLoop(name string, condition, before *node, body *ast.BlockStmt, after *node) *node {
	return t.translateWithJumpTarget(token.BREAK, name, func(label int) *node {
		iteration := t.translateWithJumpTarget(token.CONTINUE, name, func(int) *node { return t.translateBlock(body) })
		return newStatement("loop", 0, newIf(condition, newBlock(before, iteration, after), newBreak(label))).setText(t.formatPosition(body.Pos()))
	})
}

func (t *translator) translateRange(s *ast.RangeStmt, name string) *node {
	rangeType, counter := t.TypeOf(s.X), types.Type(types.Typ[types.Int])
	if isIntegerOrBool(rangeType) {
		counter = rangeType
	} else if !isArrayOrSlice(rangeType) {
		t.rejectConstruct(s.Pos(), "a range over the type ", rangeType)
	}
	index, end := t.allocateSlots(counter, s.Pos())[0], t.allocateSlots(counter, s.Pos())[0]
	var count *node
	if isIntegerOrBool(rangeType) {
		count = t.translateInteger(s.X)
	} else {
		count = t.translateLength(s.X)
	}
	before := newBlock()
	if s.Key != nil && !isBlank(s.Key) {
		before.children = append(before.children, newAssign(t.getSlots(s.Key), index))
	}
	if s.Value != nil && !isBlank(s.Value) {
		slot := t.getSlots(s.Value)
		before.children = append(before.children, newAssign(slot, newNode("lookup", slot[0].intType, t.defineTable(s.X), index)))
	}
	step := newAssign([]*node{index}, newNode("+", index.intType, 0, index, newNode("constant", index.intType, 1)))
	return newBlock(newAssign([]*node{index, end}, newNode("constant", index.intType, 0), count),
		t.translateLoop(name, newNode("<", boolType, 0, index, end), before, s.Body, step))
}

func (t *translator) translateSwitch(s *ast.SwitchStmt, name string) *node {
	start, tag := t.translateBlock(s.Init), newBool(1)
	if s.Tag != nil {
		value := t.translateInteger(s.Tag)
		tag = t.allocateSlots(t.TypeOf(s.Tag), s.Tag.Pos())[0]
		start = newBlock(start, newAssign([]*node{tag}, value))
	}
	return newBlock(start, t.translateWithJumpTarget(token.BREAK, name, func(int) *node {
		otherwise := newBlock()
		chain, next := otherwise, newBlock()
		for i := len(s.Body.List) - 1; i >= 0; i-- {
			clause := s.Body.List[i].(*ast.CaseClause)
			if statements, fallsThrough := stripFallthrough(clause.Body); fallsThrough {
				next = newBlock(t.translateBlock(statements...), next)
			} else {
				next = t.translateBlock(statements...)
			}
			if clause.List == nil {
				otherwise.children = []*node{next}
			}
			matches := newBool(0)
			for _, value := range clause.List {
				matches = newIf(matches, newBool(1), newNode("==", boolType, 0, tag, t.translateInteger(value)))
			}
			chain = newIf(matches, next, chain)
		}
		return chain
	}))
}

func stripFallthrough(body []ast.Stmt) ([]ast.Stmt, bool) {
	if last := len(body) - 1; last >= 0 {
		if jump, ok := body[last].(*ast.BranchStmt); ok && jump.Tok == token.FALLTHROUGH {
			return body[:last], true
		}
	}
	return body, false
}
