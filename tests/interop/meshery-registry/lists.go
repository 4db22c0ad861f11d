// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	hosts "github.com/meshery/meshkit/models/meshmodel/core/v1beta1"
	"github.com/meshery/meshkit/models/meshmodel/entity"
	"github.com/meshery/meshkit/models/meshmodel/registry/v1alpha3"
	"github.com/meshery/meshkit/models/meshmodel/registry/v1beta1"
	"github.com/meshery/schemas/models/v1beta1/model"
	"github.com/meshery/schemas/models/v1beta3/component"
)

const defaultPageSize = 25

// query is a list request. Pages count from 0, and a limit of 0 means every row.
type query struct {
	url.Values
	page, limit, offset int
}

func parseQuery(r *http.Request) query {
	q := query{Values: r.URL.Query()}
	page, _ := strconv.Atoi(q.Get("page"))
	q.page = max(page, 0)
	if size := cmp.Or(q.Get("pageSize"), q.Get("pagesize")); size != "all" {
		limit, _ := strconv.Atoi(size)
		q.limit = cmp.Or(max(limit, 0), defaultPageSize)
	}
	q.offset = q.page * q.limit
	return q
}

func (q query) isTrue(name string) bool {
	return q.Get(name) == "true"
}

func (q query) reply(w http.ResponseWriter, key string, rows any, total int64) {
	size := cmp.Or(int64(q.limit), total)
	writeJSON(w, http.StatusOK, object{
		"page": q.page, "pageSize": size, "page_size": size, "totalCount": total, "total_count": total, key: rows,
	})
}

// find discards errors, as Meshery's handlers do: a bad query is an empty list.
func find[T entity.Entity](s *store, filter entity.Filter) (rows []T, total int64) {
	entities, total, _, _ := s.manager.GetEntities(filter)
	for _, found := range entities {
		rows = append(rows, found.(T))
	}
	return rows, total
}

// countDuplicates gives, for each row, the number of other rows on its page with the same key.
func countDuplicates[T any](rows []T, key func(T) [3]string) []int {
	seen := map[[3]string]int{}
	for _, row := range rows {
		seen[key(row)]++
	}
	counts := make([]int, len(rows))
	for i, row := range rows {
		counts[i] = seen[key(row)] - 1
	}
	return counts
}

type listedModel struct {
	model.ModelDefinition
	Duplicates int `json:"duplicates"`
}

func modelFilter(q query, name string) *v1beta1.ModelFilter {
	filter := &v1beta1.ModelFilter{
		Version: q.Get("version"), Annotations: q.Get("annotations"),
		Components: q.isTrue("components"), Relationships: q.isTrue("relationships"),
		Limit: q.limit, Offset: q.offset, OrderOn: q.Get("order"), Sort: q.Get("sort"),
	}
	if name != "" {
		filter.Name, filter.Greedy = name, q.isTrue("search")
		return filter
	}
	filter.Id, filter.Registrant, filter.Status = q.Get("id"), q.Get("registrant"), q.Get("status")
	filter.Trim = q.isTrue("trim")
	if text := q.Get("search"); text != "" {
		filter.Name, filter.DisplayName, filter.Greedy = text, text, true
	}
	return filter
}

func (s *store) listModels(w http.ResponseWriter, r *http.Request) {
	q := parseQuery(r)
	models, total := find[*model.ModelDefinition](s, modelFilter(q, r.PathValue("model")))
	key := func(m *model.ModelDefinition) [3]string { return [3]string{m.Name, m.Version} }
	var rows []listedModel
	for i, duplicates := range countDuplicates(models, key) {
		rows = append(rows, listedModel{*models[i], duplicates})
	}
	q.reply(w, "models", rows, total)
}

type listedComponent struct {
	component.ComponentDefinition
	Duplicates int `json:"duplicates"`
}

func componentFilter(q query, modelName, kind string) *v1beta1.ComponentFilter {
	filter := &v1beta1.ComponentFilter{
		ModelName: modelName, Version: q.Get("version"), APIVersion: q.Get("apiVersion"),
		Trim: q.isTrue("trim"), Annotations: q.Get("annotations"),
		Limit: q.limit, Offset: q.offset, OrderOn: q.Get("order"), Sort: q.Get("sort"),
	}
	if kind != "" {
		filter.Name, filter.Greedy = kind, q.isTrue("search")
		filter.ModelName = cmp.Or(modelName, q.Get("model"))
		return filter
	}
	filter.Id = q.Get("id")
	if text := q.Get("search"); text != "" {
		filter.DisplayName, filter.Greedy = text, true
	}
	return filter
}

func (s *store) listComponents(w http.ResponseWriter, r *http.Request) {
	q := parseQuery(r)
	filter := componentFilter(q, r.PathValue("model"), r.PathValue("kind"))
	components, total := find[*component.ComponentDefinition](s, filter)
	key := func(c *component.ComponentDefinition) [3]string {
		return [3]string{c.Component.Kind, c.Component.Version, c.Model.Name}
	}
	var rows []listedComponent
	for i, duplicates := range countDuplicates(components, key) {
		components[i].ModelReference = components[i].Model.ToReference()
		rows = append(rows, listedComponent{*components[i], duplicates})
	}
	q.reply(w, "components", rows, total)
}

func (s *store) listRelationships(w http.ResponseWriter, r *http.Request) {
	q := parseQuery(r)
	filter := &v1alpha3.RelationshipFilter{
		ModelName: r.PathValue("model"), Version: q.Get("version"),
		Limit: q.limit, Offset: q.offset, OrderOn: q.Get("order"), Sort: q.Get("sort"),
	}
	if kind := r.PathValue("kind"); kind != "" {
		filter.Kind, filter.Greedy = kind, q.isTrue("search")
	} else {
		filter.Id, filter.Kind = q.Get("id"), q.Get("kind")
		filter.RelationshipType, filter.SubType = q.Get("type"), q.Get("subType")
	}
	rows, total := find[entity.Entity](s, filter)
	q.reply(w, "relationships", append([]entity.Entity{}, rows...), total) // the one list that is never null
}

func (s *store) listRegistrants(w http.ResponseWriter, r *http.Request) {
	q := parseQuery(r)
	rows, total, err := s.manager.GetRegistrants(&hosts.HostFilter{
		DisplayName: q.Get("search"), Limit: q.limit, Offset: q.offset, OrderOn: q.Get("order"), Sort: q.Get("sort"),
	})
	if err != nil {
		writeError(w, http.StatusInternalServerError, err.Error())
		return
	}
	q.reply(w, "registrants", rows, total)
}
