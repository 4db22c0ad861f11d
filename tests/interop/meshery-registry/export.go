// SPDX-License-Identifier: Apache-2.0

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/meshery/meshkit/models/meshmodel/registry/v1beta1"
	"github.com/meshery/meshkit/models/oci"
	"github.com/meshery/meshkit/utils"
	"github.com/meshery/schemas/models/v1alpha3/relationship"
	"github.com/meshery/schemas/models/v1beta1/model"
	"github.com/meshery/schemas/models/v1beta3/component"
)

func writeComponents(folder, format string, owner *model.ModelDefinition, all []component.ComponentDefinition) error {
	for _, definition := range all {
		_ = definition.ReplaceSVGData(rootFolder) // an icon that cannot be read stays a path
		definition.Model = owner
		if _, err := definition.WriteComponentDefinition(folder, format); err != nil {
			return err
		}
	}
	return nil
}

// writeRelationships numbers the files. The library picks three random letters, which now and then
// overwrite an earlier file and would make tests fail at random.
func writeRelationships(folder, format string, all []relationship.RelationshipDefinition) error {
	write := utils.WriteJSONToFile[relationship.RelationshipDefinition]
	if format == "yaml" {
		write = utils.WriteYamlToFile[relationship.RelationshipDefinition]
	}
	for i, definition := range all {
		if err := write(filepath.Join(folder, fmt.Sprintf("%s-%03d.%s", definition.Kind, i, format)), definition); err != nil {
			return err
		}
	}
	return nil
}

func writeModel(root, format string, m *model.ModelDefinition) error {
	components, _ := m.Components.([]component.ComponentDefinition)
	relationships, _ := m.Relationships.([]relationship.RelationshipDefinition)
	m.Components, m.Relationships = nil, nil
	_ = m.ReplaceSVGData(rootFolder) // panics on a model without metadata, as in Meshery

	folder := filepath.Join(root, m.Model.Version, m.Version)
	for _, name := range []string{"components", "relationships"} {
		if err := os.MkdirAll(filepath.Join(folder, name), 0o755); err != nil {
			return err
		}
	}
	return cmp.Or(
		m.WriteModelDefinition(filepath.Join(folder, "model."+format), format),
		writeComponents(filepath.Join(folder, "components"), format, m, components),
		writeRelationships(filepath.Join(folder, "relationships"), format, relationships),
	)
}

func packModel(m *model.ModelDefinition, format string, asImage bool) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "export")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	folder, archive := filepath.Join(scratch, "model"), filepath.Join(scratch, "model.tar")
	if err := writeModel(folder, format, m); err != nil {
		return nil, err
	}
	if !asImage {
		var compressed bytes.Buffer
		err := utils.Compress(folder, &compressed)
		return compressed.Bytes(), err
	}
	image, err := oci.BuildImage(folder)
	if err != nil {
		return nil, err
	}
	if err := oci.SaveOCIArtifact(image, archive, m.Name); err != nil {
		return nil, err
	}
	return os.ReadFile(archive)
}

func (s *store) export(w http.ResponseWriter, r *http.Request) {
	q := r.URL.Query()
	models, _ := find[*model.ModelDefinition](s, &v1beta1.ModelFilter{
		Id: q.Get("id"), Name: q.Get("name"), Version: q.Get("version"), Greedy: true,
		Components: q.Get("components") != "false", Relationships: q.Get("relationships") != "false",
	})
	if len(models) == 0 {
		writeError(w, http.StatusNotFound, "model not found")
		return
	}
	format := cmp.Or(q.Get("outputFormat"), q.Get("output_format"), "json")
	asImage := cmp.Or(q.Get("fileType"), q.Get("file_type"), "oci") == "oci"
	archive, err := packModel(models[0], format, asImage)
	if err != nil {
		writeError(w, http.StatusInternalServerError, err.Error())
		return
	}
	contentType, extension := "application/gzip", ".tar.gz"
	if asImage {
		contentType, extension = "application/x-tar", ".tar"
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", models[0].Name+extension))
	_, _ = w.Write(archive)
}
