// SPDX-License-Identifier: Apache-2.0

package main

import (
	"fmt"
	"strings"

	"github.com/meshery/meshkit/models/meshmodel/entity"
	"github.com/meshery/meshkit/models/registration"
)

type entityCounts struct {
	Components          int `json:"comp_count"`
	Relationships       int `json:"rel_count"`
	Models              int `json:"model_count"`
	FailedComponents    int `json:"err_comp_count"`
	FailedRelationships int `json:"err_rel_count"`
	FailedModels        int `json:"err_model_count"`
	Failed              int `json:"total_err_count"`
}

// failure holds the entities that failed with one message, in parallel arrays.
type failure struct {
	Types []entity.EntityType `json:"entityType"`
	Error error               `json:"error"`
	Names []string            `json:"name"`
}

// importReply is the body that answers an upload, and the library's RegistrationErrorStore.
type importReply struct {
	Counts  entityCounts `json:"entity_count"`
	Message string       `json:"err_msg"`
	Summary struct {
		Components    []object   `json:"successful_components"`
		Relationships []object   `json:"successful_relationships"`
		Models        []object   `json:"successful_models"`
		Failures      []*failure `json:"unsuccessful_component_names"`
	} `json:"entity_type_summary"`
	Names []string `json:"model_name"`
}

// AddInvalidDefinition repeats what InsertEntityRegError is told.
func (reply *importReply) AddInvalidDefinition(string, error) {}

func (reply *importReply) InsertEntityRegError(_, _ string, entityType entity.EntityType, name string, err error) {
	reply.Counts.Failed++
	switch entityType {
	case entity.ComponentDefinition:
		reply.Counts.FailedComponents++
	case entity.RelationshipDefinition:
		reply.Counts.FailedRelationships++
	case entity.Model:
		reply.Counts.FailedModels++
	}
	reply.Names = append(reply.Names, name)
	group := reply.failureFor(err)
	group.Types, group.Names = append(group.Types, entityType), append(group.Names, name)
}

func (reply *importReply) failureFor(err error) *failure {
	for _, group := range reply.Summary.Failures {
		if group.Error.Error() == err.Error() {
			return group
		}
	}
	group := &failure{Error: err}
	reply.Summary.Failures = append(reply.Summary.Failures, group)
	return group
}

func (reply *importReply) addRegistered(unit registration.PackagingUnit) {
	model, summary := unit.Model, &reply.Summary
	reply.Names = append([]string{model.Name}, reply.Names...)
	summary.Models = append(summary.Models, object{
		"DisplayName": model.DisplayName, "Model": model.Name, "Version": model.Model.Version,
	})
	for _, c := range unit.Components {
		summary.Components = append(summary.Components, object{
			"Category": model.Category, "DisplayName": c.DisplayName, "Metadata": c.Component.Kind,
			"Model": model.Name, "Version": model.Version,
		})
	}
	for _, r := range unit.Relationships {
		summary.Relationships = append(summary.Relationships, object{
			"Kind": r.Kind, "Model": model.Name, "RelationshipType": r.RelationshipType,
			"Selectors": r.Selectors, "Subtype": r.SubType,
		})
	}
	reply.Counts.Models = len(summary.Models)
	reply.Counts.Components = len(summary.Components)
	reply.Counts.Relationships = len(summary.Relationships)
}

// describe fills err_msg, which Meshery sets on success too. Only the counts are meant for programs.
func (reply *importReply) describe() string {
	counts := reply.Counts
	if counts.Models == 0 {
		return fmt.Sprintf("Import encountered error for %d entity.", counts.Failed)
	}
	message := fmt.Sprintf("Imported model %s (%d component and %d relationship)",
		strings.Join(reply.Names, ", "), counts.Components, counts.Relationships)
	if counts.Failed > 0 {
		message += fmt.Sprintf(", encountered error for %d entity", counts.Failed)
	}
	return message
}
