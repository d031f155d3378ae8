// The functions at which translation starts, and the arguments that the compiler passes to them.

package main

import (
	"go/token"
	"go/types"
	"strings"
)

// formatType spells t with every named type resolved, and any typed pointer as "*".
func formatType(t types.Type) string {
	var components []string
	switch t := t.Underlying().(type) {
	case *types.Signature:
		if t.Recv() != nil {
			components = append(components, formatType(t.Recv().Type()))
		}
		return strings.Join(components, "") + formatType(t.Params()) + formatType(t.Results())
	case *types.Pointer:
		return "*"
	case *types.Tuple:
		for i := 0; i < t.Len(); i++ {
			components = append(components, formatType(t.At(i).Type()))
		}
	case *types.Struct:
		for i := 0; i < t.NumFields(); i++ {
			components = append(components, formatType(t.Field(i).Type()))
		}
	default:
		return t.String()
	}
	return "(" + strings.Join(components, " ") + ")"
}

func (r *reader) requireFunction(pkg *types.Package, name, path string) *types.Func {
	f, ok := pkg.Scope().Lookup(name).(*types.Func)
	if !ok {
		panic(readError(path + " declares no func " + name + r.getConditionalFileHint(name)))
	}
	return f
}

func (r *reader) readFormula(path string) {
	pkg := r.loadFile(path)
	if f := pkg.Scope().Lookup("growslice"); f != nil {
		r.failAt(f.Pos(), "only nextslicecap is read from a single file, so pass the GOROOT that contains this growslice")
	}
	f := r.requireFunction(pkg, "nextslicecap", path)
	if signature := formatType(f.Type()); signature != "(int int)(int)" && signature != "(int int uintptr)(int)" {
		r.failAt(f.Pos(), "expected func nextslicecap(newLen, oldCap int) int, or nextslicecap(newLen, oldCap int, elemSize uintptr) int")
	}
	r.translateFunction(f, f.Pos())
}

// readRuntime defines the driver of growslice at index 0 and growslice at index 1. The other entry
// points and the list of unread functions follow.
func (r *reader) readRuntime() {
	pkg := r.loadRuntime()
	for _, name := range []string{"growslice", "growsliceNoAlias", "growsliceBuf", "growsliceBufNoAlias",
		"moveSlice", "moveSliceNoScan", "moveSliceNoCap", "moveSliceNoCapNoScan"} {
		if name == "growslice" || pkg.Scope().Lookup(name) != nil || r.conditionalNames[name] != "" {
			r.defineEntryPoint(r.requireFunction(pkg, name, r.getPackageDirectory("runtime")))
		}
	}
	r.defineUnreadFunctions(pkg)
}

// defineEntryPoint defines a driver that calls f as the compiler does and returns the capacity. Its
// parameters are len, cap, add, len+add and the length of the stack buffer. It asserts that the
// result has the right length, and that its array holds cap*size bytes.
func (r *reader) defineEntryPoint(f *types.Func) {
	r.rejectSymbolAlias(f)
	word := r.getIntType(types.Typ[types.Int], token.NoPos)
	newSlot := func(i int) *node { return newNode("variable", word, i) }
	length, capacity, add, newLength, bufferLength := newSlot(0), newSlot(1), newSlot(2), newSlot(3), newSlot(4)
	resultArray, resultLength, resultCapacity := newSlot(5), newSlot(6), newSlot(7)
	size := newNode("size", intType{bits: word.bits}, 0)
	// A pointer's value is the number of bytes that the result may use, which is 0 for the old array.
	oldArray, descriptor := newNode("constant", intType{}, 0), newNode("constant", intType{}, 0)
	buffer := newNode("*", word, 0, bufferLength, size)

	const header = "(unsafe.Pointer int int)"
	const growParameters = "(unsafe.Pointer int int int *"
	var arguments []*node
	expectedLength := newLength
	switch name := strings.TrimSuffix(f.Name(), "NoAlias"); name + formatType(f.Type()) {
	case "growslice" + growParameters + ")(" + header + ")":
		arguments = []*node{oldArray, newLength, capacity, add, descriptor}
	case "growslice(* " + header + " int)(" + header + ")":
		arguments, expectedLength = []*node{descriptor, oldArray, length, capacity, newLength}, length
	case "growsliceBuf" + growParameters + " unsafe.Pointer int)(" + header + ")":
		arguments = []*node{oldArray, newLength, capacity, add, descriptor, buffer, bufferLength}
	case "moveSlice(* unsafe.Pointer int int)" + header:
		arguments = []*node{descriptor, oldArray, newLength, capacity}
	case "moveSliceNoScan(uintptr unsafe.Pointer int int)" + header:
		arguments = []*node{size, oldArray, newLength, capacity}
	case "moveSliceNoCap(* unsafe.Pointer int)" + header:
		arguments = []*node{descriptor, oldArray, newLength}
	case "moveSliceNoCapNoScan(uintptr unsafe.Pointer int)" + header:
		arguments = []*node{size, oldArray, newLength}
	default:
		r.failAt(f.Pos(), f.Name()+" has a signature that no release has")
	}
	if parameters := f.Type().(*types.Signature).Params(); r.element == nil {
		for i := 0; i < parameters.Len(); i++ {
			if formatType(parameters.At(i).Type()) == "*" {
				r.element = parameters.At(i).Type()
			}
		}
	}

	driver := newStatement("function", 8)
	index := r.addDefinition(driver)
	call := newStatement("call", r.translateFunction(f, f.Pos()), arguments...)
	position := " at " + r.formatPosition(f.Pos())
	driver.children = []*node{
		newBlock(newAssign([]*node{resultArray, resultLength, resultCapacity}, call),
			newAssertion(newNode("==", boolType, 0, resultLength, expectedLength), f.Name()+" returns the wrong length"+position),
			newAssertion(newNode("fits", boolType, 0, resultCapacity, resultArray), f.Name()+" allocates fewer than cap*size bytes"+position)),
		resultCapacity,
	}
	r.addDefinition(newStatement("entry_point", index).setText(f.Name()))
}
