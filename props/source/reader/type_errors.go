// After a type error, go/types continues with placeholders: a comparison with an unknown constant is
// false, and an invalid type has a size. No value that depends on such an error may be used.

package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

func containsPosition(n ast.Node, at token.Pos) bool { return n.Pos() <= at && at < n.End() }

// findDirectError returns the first type error inside n, or "".
func (p *program) findDirectError(n ast.Node) readError {
	for _, err := range p.errors {
		if containsPosition(n, err.Pos) {
			hint := p.getVersionHint()
			for _, word := range strings.FieldsFunc(err.Msg, func(c rune) bool { return c == ' ' || c == '.' }) {
				if p.conditionalNames[word] != "" {
					hint = p.getConditionalFileHint(word)
				}
			}
			return readError(p.formatPosition(err.Pos) + ": " + err.Msg + hint)
		}
	}
	return ""
}

// findTypeError returns a type error inside n or, transitively, inside the declaration of any name
// that n uses; or "".
func (p *program) findTypeError(n ast.Node) (message readError) {
	visited := map[types.Object]bool{}
	for queue := []ast.Node{n}; len(queue) > 0 && message == ""; queue = queue[1:] {
		message = p.findDirectError(queue[0])
		ast.Inspect(queue[0], func(n ast.Node) bool {
			if name, ok := n.(*ast.Ident); ok && name.Name != "_" && message == "" {
				if object := p.ObjectOf(name); object == nil {
					message = readError(p.formatPosition(name.Pos()) + ": " + name.Name + " cannot be resolved" + p.getVersionHint())
				} else if !visited[object] && !p.validObjects[object] {
					visited[object] = true
					queue = append(queue, p.findDeclaration(object)...)
				}
			}
			return true
		})
	}
	for object := range visited {
		p.validObjects[object] = message == ""
	}
	return message
}

// findDeclaration returns the syntax that determines the type of object, and its value if constant.
func (p *program) findDeclaration(object types.Object) (declaration []ast.Node) {
	if !object.Pos().IsValid() {
		return nil
	}
	var lastWithValues ast.Node
	ast.Inspect(p.files[p.fileSet.File(object.Pos()).Name()], func(n ast.Node) bool {
		if spec, ok := n.(*ast.ValueSpec); ok && spec.Values != nil && spec.Pos() <= object.Pos() {
			lastWithValues = spec
		}
		if n == nil || !containsPosition(n, object.Pos()) {
			return false
		}
		switch n := n.(type) {
		case *ast.ValueSpec:
			declaration = []ast.Node{n}
			if _, isConstant := object.(*types.Const); isConstant && n.Values == nil && lastWithValues != nil {
				declaration = append(declaration, lastWithValues) // Implicit repetition.
			}
		case *ast.TypeSpec, *ast.Field, *ast.AssignStmt, *ast.ImportSpec:
			declaration = []ast.Node{n}
		case *ast.RangeStmt:
			declaration = []ast.Node{n.X}
		case *ast.FuncDecl:
			declaration = []ast.Node{n.Type}
		}
		return true
	})
	return declaration
}

func (p *program) requireNoError(n ast.Node) {
	if message := p.findDirectError(n); message != "" {
		panic(message)
	}
}

func (p *program) requireNoTransitiveError(n ast.Node) {
	if message := p.findTypeError(n); message != "" {
		panic(message + readError("\n  needed at "+p.formatPosition(n.Pos())))
	}
}
