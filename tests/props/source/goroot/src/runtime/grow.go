// A test runtime that grows slices as go1.22 does, with a different structure and different names.
package runtime

import "unsafe"

type errorString string

type descriptor struct{ size, pointerBytes uintptr }

type header struct {
	data             unsafe.Pointer
	length, capacity int
}

const wordSize = unsafe.Sizeof(uintptr(0))
const limit = 1<<(8*wordSize-16*(wordSize/8)) - (1 - wordSize/8)

var sizeClasses = []uint16{
	8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 288, 320, 352,
	384, 416, 448, 480, 512, 576, 640, 704, 768, 896, 1024, 1152, 1280, 1408, 1536, 1792, 2048, 2304,
	2688, 3072, 3200, 3456, 4096, 4864, 5376, 6144, 6528, 6784, 6912, 8192, 9472, 9728, 10240, 10880,
	12288, 13568, 14336, 16384, 18432, 19072, 20480, 21760, 24576, 27264, 28672, 32768,
}

func mallocgc(bytes uintptr, d *descriptor, zeroed bool) unsafe.Pointer

func roundupsize(bytes uintptr, noscan bool) uintptr {
	var headerSize uintptr
	if !noscan && 8*wordSize*wordSize < bytes && bytes <= 32760 {
		headerSize = 8
	}
	for _, sizeClass := range sizeClasses {
		if bytes+headerSize <= uintptr(sizeClass) {
			return uintptr(sizeClass) - headerSize
		}
	}
	if padded := bytes + 8191; padded > bytes {
		return padded / 8192 * 8192
	}
	return bytes
}

func nextCapacity(needed, capacity int) (want int) {
	switch doubled := 2 * capacity; {
	case doubled < needed:
		return needed
	case capacity < 256:
		return doubled
	}
	for want = capacity; want < needed; {
		if want += want/4 + 192; want < 0 {
			return needed
		}
	}
	return
}

func panicLength() { panic(errorString("growslice: len out of range")) }

func growslice(data unsafe.Pointer, needed, capacity, added int, d *descriptor) header {
	if needed < 0 {
		panicLength()
	}
	grown := header{data: data, length: needed, capacity: needed}
	if d.size == 0 {
		return grown
	}
	want := nextCapacity(needed, capacity)
	if uintptr(want) > limit/d.size {
		panicLength()
	}
	count := roundupsize(uintptr(want)*d.size, d.pointerBytes == 0) / d.size
	if count*d.size > limit {
		panicLength()
	}
	grown.data = mallocgc(count*d.size, d, true)
	// Tests insert statements here.
	grown.capacity = int(count)
	return grown
}
