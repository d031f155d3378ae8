package main

import (
	"reflect"
	"unsafe"
)

const wordSize = int(unsafe.Sizeof(uintptr(0)))

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// Every slice points here, regardless of its len and cap, so a huge old slice needs no memory
// provided that append accesses nothing beyond this array.
var zeros [1 << 23]uint64

func fitsBacking(count, size int) bool { return size == 0 || count <= len(zeros)*8/size }

// exceedsLimit reports whether q is too large for any target, so that append panics before it
// accesses memory.
func exceedsLimit(q request) bool {
	limit := float64(1 << 48)
	if wordSize == 4 {
		limit = 1 << 32
	}
	return q.len+q.add < 0 || q.len+q.add > q.cap && float64(q.len+q.add)*float64(q.size) > limit
}

// The slices are package-level, so that the compiler uses no stack buffer.
var slice, appended sliceHeader
var s, t = unsafe.Pointer(&slice), unsafe.Pointer(&appended)

var appends = map[element]func(){
	{0, false}:           func() { *(*[]struct{})(s) = append(*(*[]struct{})(s), *(*[]struct{})(t)...) },
	{1, false}:           func() { *(*[]byte)(s) = append(*(*[]byte)(s), *(*[]byte)(t)...) },
	{2, false}:           func() { *(*[]int16)(s) = append(*(*[]int16)(s), *(*[]int16)(t)...) },
	{3, false}:           func() { *(*[][3]byte)(s) = append(*(*[][3]byte)(s), *(*[][3]byte)(t)...) },
	{4, false}:           func() { *(*[]int32)(s) = append(*(*[]int32)(s), *(*[]int32)(t)...) },
	{8, false}:           func() { *(*[]int64)(s) = append(*(*[]int64)(s), *(*[]int64)(t)...) },
	{12, false}:          func() { *(*[][3]int32)(s) = append(*(*[][3]int32)(s), *(*[][3]int32)(t)...) },
	{16, false}:          func() { *(*[][2]int64)(s) = append(*(*[][2]int64)(s), *(*[][2]int64)(t)...) },
	{24, false}:          func() { *(*[][3]int64)(s) = append(*(*[][3]int64)(s), *(*[][3]int64)(t)...) },
	{40, false}:          func() { *(*[][5]int64)(s) = append(*(*[][5]int64)(s), *(*[][5]int64)(t)...) },
	{wordSize, true}:     func() { *(*[]*int)(s) = append(*(*[]*int)(s), *(*[]*int)(t)...) },
	{2 * wordSize, true}: func() { *(*[]string)(s) = append(*(*[]string)(s), *(*[]string)(t)...) },
	{3 * wordSize, true}: func() { *(*[][]int)(s) = append(*(*[][]int)(s), *(*[][]int)(t)...) },
}

// callAppend executes the built-in append, for the element types above.
func callAppend(q request) (int, bool) {
	run := appends[q.element]
	if run == nil || !exceedsLimit(q) && !fitsBacking(q.len+q.add, q.size) {
		return 0, false
	}
	slice = sliceHeader{unsafe.Pointer(&zeros), q.len, q.cap}
	appended = sliceHeader{unsafe.Pointer(&zeros), q.add, q.add}
	run()
	return slice.cap, true
}

var types = map[element]reflect.Type{}

func getType(e element) reflect.Type {
	if types[e] == nil && e.pointers {
		types[e] = reflect.ArrayOf(e.size/wordSize, reflect.TypeOf(new(byte)))
	} else if types[e] == nil {
		types[e] = reflect.ArrayOf(e.size, reflect.TypeOf(byte(0)))
	}
	return types[e]
}

// callGrowslice calls runtime.growslice, for any element type. The compiler calls that only if the
// elements do not fit, and it copies only the old elements.
func callGrowslice(q request) (int, bool) {
	if uint(q.len+q.add) <= uint(q.cap) || !exceedsLimit(q) && !fitsBacking(q.len, q.size) {
		return 0, false
	}
	elem := getType(q.element)
	descriptor := (*[2]unsafe.Pointer)(unsafe.Pointer(&elem))[1]
	return grow(descriptor, sliceHeader{unsafe.Pointer(&zeros), q.len, q.cap}, q.add).cap, true
}

func callReflect(q request) (int, bool) {
	if !fitsBacking(q.cap, q.size) || !fitsBacking(q.add, q.size) {
		return 0, false
	}
	sliceType := reflect.SliceOf(getType(q.element))
	return reflect.AppendSlice(reflect.MakeSlice(sliceType, q.len, q.cap), reflect.MakeSlice(sliceType, q.add, q.add)).Cap(), true
}
