// SPDX-License-Identifier: Apache-2.0

// Command meshery-sheets makes models of CSV sheets with the library calls behind `mesheryctl model import`.
// The library appends rows to the components sheet, so give it copies.
package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/meshery/meshkit/registry"
)

func generate(sheets, output string) error {
	registry.Log = registry.SetupLogger("meshery-sheets", false, os.Stderr)
	registry.LogError = registry.Log
	models, components, relationships, err := registry.GetCsv(sheets)
	if err != nil {
		return err
	}
	// For a sheet without a path, the library would go to Google.
	if models == "" || components == "" || relationships == "" {
		return fmt.Errorf("%s lacks one of the three sheets", sheets)
	}
	var pending sync.WaitGroup
	return registry.InvokeGenerationFromSheet(&pending, output, 0, 0, "", "", models, components, "", relationships, 0, nil)
}

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: meshery-sheets SHEETS-FOLDER OUTPUT-FOLDER")
		os.Exit(2)
	}
	if err := generate(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "meshery-sheets:", err)
		os.Exit(1)
	}
}
