// The type layout of the gc compiler. Before go1.22, types.SizesFor("gc") omits trailing padding.

package main

import (
	"go/types"
	"strings"
)

type gcSizes struct{ wordSize int64 }

func alignUp(offset, alignment int64) int64 { return (offset + alignment - 1) / alignment * alignment }

func getFields(s *types.Struct) (fields []*types.Var) {
	for i := 0; i < s.NumFields(); i++ {
		fields = append(fields, s.Field(i))
	}
	return fields
}

func (s gcSizes) Alignof(t types.Type) int64 {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return s.Alignof(u.Elem())
	case *types.Struct:
		if u.NumFields() == 0 && strings.HasSuffix(t.String(), "/atomic.align64") {
			return 8
		}
		alignment := int64(1)
		for _, field := range getFields(u) {
			if fieldAlignment := s.Alignof(field.Type()); fieldAlignment > alignment {
				alignment = fieldAlignment
			}
		}
		return alignment
	}
	return (&types.StdSizes{WordSize: s.wordSize, MaxAlign: s.wordSize}).Alignof(t)
}

func (s gcSizes) Offsetsof(fields []*types.Var) (offsets []int64) {
	var end int64
	for _, field := range fields {
		offset := alignUp(end, s.Alignof(field.Type()))
		offsets, end = append(offsets, offset), offset+s.Sizeof(field.Type())
	}
	return offsets
}

func (s gcSizes) Sizeof(t types.Type) int64 {
	switch u := t.Underlying().(type) {
	case *types.Array:
		if u.Len() <= 0 { // Negative after a type error.
			return 0
		}
		return u.Len() * s.Sizeof(u.Elem())
	case *types.Struct:
		fields := getFields(u)
		if len(fields) == 0 {
			return 0
		}
		lastOffset, lastSize := s.Offsetsof(fields)[len(fields)-1], s.Sizeof(fields[len(fields)-1].Type())
		if lastOffset > 0 && lastSize == 0 {
			lastSize = 1 // The address of the last field must lie inside the struct.
		}
		return alignUp(lastOffset+lastSize, s.Alignof(t))
	}
	return (&types.StdSizes{WordSize: s.wordSize, MaxAlign: s.wordSize}).Sizeof(t)
}
