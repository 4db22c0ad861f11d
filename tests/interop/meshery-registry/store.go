// SPDX-License-Identifier: Apache-2.0

package main

import (
	"net/http"
	"sync"

	"github.com/gofrs/uuid"
	"github.com/meshery/meshkit/database"
	"github.com/meshery/meshkit/models/meshmodel/registry"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// store is the registry database. Its methods are the HTTP handlers.
type store struct {
	lock    sync.Mutex // one write at a time
	db      *database.Handler
	manager *registry.RegistryManager
}

func openStore(file string) (*store, error) {
	// WAL is Meshery's mode. Tests need no durability, and the library commits every row by itself.
	db, err := database.New(database.Options{
		Engine:   database.SQLITE,
		Filename: file + "?_journal_mode=WAL&_synchronous=OFF&_busy_timeout=10000",
	})
	if err != nil {
		return nil, err
	}
	db.Logger = logger.Discard
	manager, err := registry.NewRegistryManager(&db)
	if err != nil {
		return nil, err
	}
	if err := rewriteRegistrants(db.DB); err != nil {
		return nil, err
	}
	return &store{db: &db, manager: manager}, nil
}

// rewriteRegistrants does what Meshery's server does at each start to the registrants of its own catalog.
func rewriteRegistrants(db *gorm.DB) error {
	const statement = "UPDATE connections SET name = ?, type = ?, sub_type = ? WHERE kind = ?"
	if err := db.Exec(statement, "GitHub", "source", "git", "github").Error; err != nil {
		return err
	}
	return db.Exec(statement, "Artifact Hub", "source", "registry", "artifacthub").Error
}

func (s *store) close() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.db.DBClose()
}

// deleteRows removes a model and what is attached to it. Orphans are not attached, so they stay.
func deleteRows(tx *gorm.DB, id string) error {
	for _, statement := range []string{
		"DELETE FROM registries WHERE entity IN (SELECT id FROM component_definition_dbs WHERE model_id = ?)",
		"DELETE FROM registries WHERE entity IN (SELECT id FROM relationship_definition_dbs WHERE model_id = ?)",
		"DELETE FROM registries WHERE entity = ?",
		"DELETE FROM component_definition_dbs WHERE model_id = ?",
		"DELETE FROM relationship_definition_dbs WHERE model_id = ?",
		"DELETE FROM model_dbs WHERE id = ?",
	} {
		if err := tx.Exec(statement, id).Error; err != nil {
			return err
		}
	}
	return nil
}

func (s *store) deleteModel(w http.ResponseWriter, r *http.Request) {
	id, err := uuid.FromString(r.PathValue("id"))
	if err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}
	var found int64
	err = s.db.Transaction(func(tx *gorm.DB) error {
		if err := tx.Table("model_dbs").Where("id = ?", id).Count(&found).Error; err != nil || found == 0 {
			return err
		}
		return deleteRows(tx, id.String())
	})
	switch {
	case err != nil:
		writeError(w, http.StatusInternalServerError, err.Error())
	case found == 0:
		writeError(w, http.StatusNotFound, "model "+id.String()+" not found")
	default:
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *store) setStatus(w http.ResponseWriter, r *http.Request) {
	var change struct{ ID, Status string }
	if !readJSON(w, r, &change) {
		return
	}
	if err := s.manager.UpdateEntityStatus(change.ID, change.Status, r.PathValue("entityType")); err != nil {
		writeError(w, http.StatusInternalServerError, err.Error())
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

type tableSummary struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Count int64  `json:"count"`
}

func (s *store) summarise(w http.ResponseWriter, r *http.Request) {
	q := parseQuery(r)
	var tables []tableSummary
	var total, records int64
	finder := s.db.Table("sqlite_master").Where("type = 'table' AND name LIKE ?", "%"+q.Get("search")+"%").Count(&total)
	if q.limit != 0 {
		finder = finder.Limit(q.limit).Offset(q.offset)
	}
	err := finder.Select("name", "type").Order("name").Scan(&tables).Error
	for i := 0; err == nil && i < len(tables); i++ {
		err = s.db.Table(tables[i].Name).Count(&tables[i].Count).Error
		records += tables[i].Count
	}
	if err != nil {
		writeError(w, http.StatusInternalServerError, err.Error())
		return
	}
	writeJSON(w, http.StatusOK, object{
		"page": q.page, "pageSize": q.limit, "totalTables": total, "recordCount": records, "tables": tables,
	})
}
