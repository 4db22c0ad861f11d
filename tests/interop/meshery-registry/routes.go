// SPDX-License-Identifier: Apache-2.0

package main

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
)

type object = map[string]any

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, object{"error": message})
}

func readJSON(w http.ResponseWriter, r *http.Request, body any) bool {
	err := json.NewDecoder(r.Body).Decode(body)
	if err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
	}
	return err == nil
}

func providerOf(r *http.Request) string {
	if cookie, err := r.Cookie("meshery-provider"); err == nil {
		return cookie.Value
	}
	return cmp.Or(r.Header.Get("meshery-provider"), r.URL.Query().Get("provider"))
}

// signedIn admits the local provider, which needs no token, and sends anyone else to the login page.
func signedIn(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if provider := providerOf(r); !strings.EqualFold(provider, "None") && provider != "Local" {
			_, _ = io.Copy(io.Discard, r.Body) // so that an uploader reads the redirect, not a reset
			http.Redirect(w, r, "/provider", http.StatusFound)
			return
		}
		next(w, r)
	}
}

func webPage(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "<!DOCTYPE html><html><title>Meshery</title></html>\n")
}

func healthy(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "ok")
}

func version(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, object{
		"build": "v1.0.0", "commitsha": "meshkit", "latest": "v1.0.0", "outdated": false, "releaseChannel": "stable",
	})
}

func (s *store) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"POST /register":                           signedIn(s.register),
		"POST /{entityType}/status":                signedIn(s.setStatus),
		"DELETE /models/{id}":                      signedIn(s.deleteModel),
		"GET /export":                              s.export,
		"GET /registrants":                         s.listRegistrants,
		"GET /models":                              s.listModels,
		"GET /models/{model}":                      s.listModels,
		"GET /components":                          s.listComponents,
		"GET /components/{kind}":                   s.listComponents,
		"GET /models/{model}/components":           s.listComponents,
		"GET /models/{model}/components/{kind}":    s.listComponents,
		"GET /relationships":                       s.listRelationships,
		"GET /models/{model}/relationships":        s.listRelationships,
		"GET /models/{model}/relationships/{kind}": s.listRelationships,
	} {
		method, path, _ := strings.Cut(pattern, " ")
		mux.HandleFunc(method+" /api/meshmodels"+path, handler)
		mux.HandleFunc(method+" /api/registry"+path, handler)
	}
	mux.HandleFunc("GET /api/system/database", signedIn(s.summarise))
	mux.HandleFunc("GET /api/system/version", version)
	mux.HandleFunc("GET /healthz/live", healthy)
	mux.HandleFunc("GET /healthz/ready", healthy)
	mux.Handle("GET /"+iconPath+"/", http.FileServer(http.Dir(rootFolder)))
	mux.HandleFunc("GET /provider", webPage)
	mux.HandleFunc("GET /", signedIn(webPage)) // an unknown path gets the user interface, never a 404

	// Nothing recovers here: as in Meshery, a panic in the library drops the connection and keeps what was stored.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// As in Meshery, reads wait for nothing. Only our writes take turns, so that tests of a race have one outcome.
		if r.Method != http.MethodGet {
			s.lock.Lock()
			defer s.lock.Unlock()
		}
		mux.ServeHTTP(w, r)
	})
}
