// An adapter for the operation protocol on Go's own slices. It needs no generics, for go1.17.
package main

import (
	"bufio"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
)

type record struct{ X int }

var zeroSlices = map[string]interface{}{"int": []int(nil), "byte": []byte(nil), "struct": []record(nil)}
var sliceType reflect.Type
var variables [4]reflect.Value

func parseNumber(word string) int {
	number, _ := strconv.Atoi(word)
	return number
}

func getVariable(word string) reflect.Value { return variables[parseNumber(word)] }

func evaluateOperand(word string) reflect.Value {
	if strings.HasSuffix(word, "]") {
		return getVariable(word[:1]).Index(parseNumber(word[2 : len(word)-1]))
	}
	if sliceType.Elem().Kind() == reflect.Struct {
		return reflect.ValueOf(record{parseNumber(word)})
	}
	return reflect.ValueOf(parseNumber(word)).Convert(sliceType.Elem())
}

// appendSlice uses the built-in, because reflect.AppendSlice has had its own growth rule.
func appendSlice(s, t reflect.Value) reflect.Value {
	switch s := s.Interface().(type) {
	case []int:
		return reflect.ValueOf(append(s, t.Interface().([]int)...))
	case []byte:
		return reflect.ValueOf(append(s, t.Interface().([]byte)...))
	}
	return reflect.ValueOf(append(s.Interface().([]record), t.Interface().([]record)...))
}

func respond(words []string) (response string) {
	defer func() {
		if cause := recover(); cause != nil {
			response = fmt.Sprint("panic ", cause)
		}
	}()
	getNumber := func(index int) int { return parseNumber(words[index]) }
	d := &variables[getNumber(1)]
	switch words[0] {
	case "reset":
		zero := reflect.ValueOf(zeroSlices[words[1]])
		sliceType, variables = zero.Type(), [4]reflect.Value{zero, zero, zero, zero}
	case "make":
		*d = reflect.MakeSlice(sliceType, getNumber(2), getNumber(3))
	case "assign":
		if words[2] == "nil" {
			*d = reflect.Zero(sliceType)
		} else {
			*d = getVariable(words[2])
		}
	case "slice":
		if len(words) == 5 {
			*d = getVariable(words[2]).Slice(getNumber(3), getNumber(4))
		} else {
			*d = getVariable(words[2]).Slice3(getNumber(3), getNumber(4), getNumber(5))
		}
	case "append-values":
		values := reflect.Zero(sliceType)
		for _, word := range words[3:] {
			values = reflect.Append(values, evaluateOperand(word))
		}
		*d = appendSlice(getVariable(words[2]), values)
	case "append-slice":
		*d = appendSlice(getVariable(words[2]), getVariable(words[3]))
	case "copy":
		return strconv.Itoa(reflect.Copy(*d, getVariable(words[2])))
	case "set":
		d.Index(getNumber(2)).Set(evaluateOperand(words[3]))
	case "set-field":
		d.Index(getNumber(2)).Field(0).SetInt(int64(getNumber(3)))
	case "show":
		if d.IsNil() {
			return "nil"
		}
		return strings.NewReplacer("[", "", "]", "", "{", "", "}", "").Replace(fmt.Sprint(d.Len(), d.Cap(), d.Interface()))
	}
	return "ok"
}

func main() {
	in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
	for line, err := in.ReadString('\n'); err == nil; line, err = in.ReadString('\n') {
		fmt.Fprintln(out, respond(strings.Fields(line)))
		if in.Buffered() == 0 {
			out.Flush()
		}
	}
}
