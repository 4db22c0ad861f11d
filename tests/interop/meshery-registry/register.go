// SPDX-License-Identifier: Apache-2.0

package main

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"

	"github.com/meshery/meshkit/files"
	"github.com/meshery/meshkit/models/registration"
)

// importRequest mixes its spellings as Meshery's does. Other spellings are ignored.
type importRequest struct {
	UploadType string `json:"uploadType"`
	Register   bool   `json:"register"`
	ImportBody struct {
		FileName  string `json:"file_name"`
		ModelFile []byte `json:"model_file"`
	} `json:"importBody"`
}

func (s *store) registerFile(name string, content []byte, reply *importReply) error {
	file, err := os.CreateTemp("", name)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	helper := registration.NewRegistrationHelper(iconFolder, s.manager, reply)
	helper.Register(registration.NewDir(file.Name()))
	for _, unit := range helper.PkgUnits {
		reply.addRegistered(unit)
	}
	return nil
}

// register takes uploaded files only; the other upload types download or generate, which needs the whole server.
func (s *store) register(w http.ResponseWriter, r *http.Request) {
	var request importRequest
	if !readJSON(w, r, &request) {
		return
	}
	upload := request.ImportBody
	if request.UploadType == "file" && upload.ModelFile == nil {
		writeError(w, http.StatusBadRequest, "invalid base64 data")
		return
	}
	var reply importReply
	if request.UploadType == "file" && request.Register {
		if err := s.registerFile(upload.FileName, upload.ModelFile, &reply); err != nil {
			writeError(w, http.StatusInternalServerError, err.Error())
			return
		}
	}
	if reply.Counts == (entityCounts{}) {
		reply.InsertEntityRegError("", "", "unknown", ".", files.ErrEmptyModel())
	}
	reply.Message = reply.describe()
	_ = json.NewEncoder(w).Encode(reply) // always a 200, and with no Content-Type of its own
}
