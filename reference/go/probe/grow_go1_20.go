//go:build go1.20
// +build go1.20

package main

import "unsafe"

//go:linkname growslice runtime.growslice
func growslice(data unsafe.Pointer, needed, capacity, add int, elem unsafe.Pointer) sliceHeader

func grow(elem unsafe.Pointer, old sliceHeader, add int) sliceHeader {
	return growslice(old.data, old.len+add, old.cap, add, elem)
}
