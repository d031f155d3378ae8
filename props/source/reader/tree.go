// The output of the reader: the syntax tree that tree.hpp describes, one node per line in preorder.

package main

import (
	"fmt"
	"io"
	"strings"
)

type intType struct {
	bits   int64
	signed bool
}

var boolType = intType{bits: 1}

type node struct {
	op string
	intType
	value    interface{}
	text     string
	children []*node
}

func newNode(op string, t intType, value interface{}, children ...*node) *node {
	return &node{op: op, intType: t, value: value, children: children}
}

func newStatement(op string, value int, children ...*node) *node {
	return newNode(op, intType{}, value, children...)
}

func newBlock(statements ...*node) *node { return newStatement("block", 0, statements...) }
func newBreak(label int) *node           { return newStatement("break", label) }
func newBool(value int) *node            { return newNode("constant", boolType, value) }
func newNot(x *node) *node               { return newIf(x, newBool(0), newBool(1)) }

func newIf(condition, then, otherwise *node) *node {
	return newNode("if", then.intType, 0, condition, then, otherwise)
}

func newAssign(targets []*node, values ...*node) *node {
	return newStatement("assign", len(targets), append(append([]*node{}, targets...), values...)...)
}

// newAssertion returns a statement that fails with message unless condition is true.
func newAssertion(condition *node, message string) *node {
	return newIf(condition, newBlock(), newStatement("fault", 0).setText(message))
}

func (n *node) setText(text string) *node {
	n.text = text
	return n
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (n *node) printTree(out io.Writer) {
	signed := map[bool]int{true: 1}[n.signed]
	fmt.Fprintf(out, "%s %d %d %v %d \"%s\"\n", n.op, n.bits, signed, n.value, len(n.children), quoteEscaper.Replace(n.text))
	for _, child := range n.children {
		child.printTree(out)
	}
}
