// SPDX-License-Identifier: Apache-2.0

// Command meshery-pack packs a folder with the library calls behind `mesheryctl model build`.
// Like that command, it reads none of the files that it packs.
package main

import (
	"fmt"
	"os"

	"github.com/meshery/meshkit/models/oci"
)

func pack(folder, archive, name string) error {
	image, err := oci.BuildImage(folder)
	if err != nil {
		return err
	}
	return oci.SaveOCIArtifact(image, archive, name)
}

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: meshery-pack FOLDER ARCHIVE MODEL-NAME")
		os.Exit(2)
	}
	if err := pack(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "meshery-pack:", err)
		os.Exit(1)
	}
}
