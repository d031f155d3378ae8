//go:build !go1.20
// +build !go1.20

package main

import "unsafe"

//go:linkname growslice runtime.growslice
func growslice(elem unsafe.Pointer, old sliceHeader, needed int) sliceHeader

func grow(elem unsafe.Pointer, old sliceHeader, add int) sliceHeader {
	return growslice(elem, old, old.len+add)
}
