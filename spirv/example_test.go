package spirv_test

import (
	"fmt"
	"log"

	"github.com/spvrun/spvrun/spirv"
)

func ExampleEntryPoint_Reflect() {
	modules, err := spirv.Load("testdata/lit.spv")
	if err != nil {
		log.Fatal(err)
	}
	for _, b := range modules[0].EntryPoints[0].Reflect().Bindings {
		if b.Written {
			fmt.Printf("%d:%d %s is a %s\n", b.Set, b.Binding, b.Name, b.Kind)
		}
	}
	// Output:
	// 0:1 counter is a storage buffer
	// 1:3 painted is a storage image
}
