// Command probe serves the adapter protocol from the runtime that it was built with. It builds on
// every release from go1.8, and never computes a result: it skips inputs that it cannot execute.
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
)

type element struct {
	size     int
	pointers bool
}

type request struct {
	element
	len, cap, add int
}

// A method executes an append. It reports false for an input that it does not support.
type method func(request) (capacity int, ok bool)

var methods = map[string][]method{
	"append":    {callAppend},
	"growslice": {callGrowslice},
	"either":    {callAppend, callGrowslice},
	"reflect":   {callReflect},
}

func parseRequest(line []byte) (q request, ok bool) {
	fields := bytes.Fields(line)
	if len(fields) != 6 || string(fields[0]) != "append" {
		return q, false
	}
	var n [5]int
	for i := range n {
		var err error
		if n[i], err = strconv.Atoi(string(fields[i+1])); err != nil || n[i] < 0 {
			return q, false
		}
	}
	return request{element{n[0], n[1] == 1}, n[2], n[3], n[4]}, n[2] <= n[3]
}

func handleRequest(line []byte, selected []method) (response string) {
	defer func() {
		if p := recover(); p != nil {
			response = "panic " + string(bytes.TrimPrefix([]byte(fmt.Sprint(p)), []byte("runtime error: ")))
		}
	}()
	if q, ok := parseRequest(line); ok {
		for _, execute := range selected {
			if capacity, ok := execute(q); ok {
				return strconv.Itoa(capacity)
			}
		}
	}
	return "skip"
}

func main() {
	via := flag.String("via", "either", "append, growslice, either of those, or reflect")
	version := flag.Bool("version", false, "print the toolchain and exit")
	flag.Parse()
	if *version {
		fmt.Println(runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH)
		return
	}
	if methods[*via] == nil {
		flag.Usage()
		os.Exit(2)
	}
	in, out := bufio.NewReaderSize(os.Stdin, 1<<16), bufio.NewWriterSize(os.Stdout, 1<<16)
	for {
		if buffered, _ := in.Peek(in.Buffered()); bytes.IndexByte(buffered, '\n') < 0 {
			out.Flush()
		}
		line, err := in.ReadSlice('\n')
		if err == io.EOF {
			return
		} else if err != nil {
			panic(err)
		}
		out.WriteString(handleRequest(line, methods[*via]))
		out.WriteByte('\n')
	}
}
