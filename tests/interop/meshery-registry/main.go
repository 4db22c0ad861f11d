// SPDX-License-Identifier: Apache-2.0

// Command meshery-registry serves Meshery's registry routes from Meshery's own registration library.
// What is stored, dropped or orphaned is decided by that library; only the HTTP layer is ours.
//
// The first line on stdout is the base URL.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

// Meshery runs two folders below its root, and the icon paths that it stores depend on that.
const (
	runFolder  = "server/cmd"
	rootFolder = "../../"
	iconPath   = "ui/public/static/img/meshmodels"
	iconFolder = rootFolder + iconPath
)

// enterWorkFolder keeps all that the library writes (icons, unpacked uploads) under root.
func enterWorkFolder(root string) error {
	for _, folder := range []string{runFolder, "tmp"} {
		if err := os.MkdirAll(filepath.Join(root, folder), 0o755); err != nil {
			return err
		}
	}
	return errors.Join(
		os.Setenv("HOME", root),
		os.Setenv("TMPDIR", filepath.Join(root, "tmp")),
		os.Chdir(filepath.Join(root, runFolder)),
	)
}

func serveUntilSignal(address string, handler http.Handler) error {
	signalled, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	os.Stdout = os.Stderr // the library prints some of its errors

	server := &http.Server{Handler: handler}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-signalled.Done():
		return server.Close()
	}
}

func run(address, databaseFile string) error {
	if databaseFile == "" {
		folder, err := os.MkdirTemp("", "meshery-registry-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		databaseFile = filepath.Join(folder, "mesherydb.sql")
	}
	databaseFile, err := filepath.Abs(databaseFile)
	if err != nil {
		return err
	}
	if err := enterWorkFolder(databaseFile + ".files"); err != nil {
		return err
	}
	store, err := openStore(databaseFile)
	if err != nil {
		return err
	}
	return errors.Join(serveUntilSignal(address, store.routes()), store.close())
}

func main() {
	address := flag.String("listen", "127.0.0.1:0", "address to listen on")
	databaseFile := flag.String("db", "", "SQLite `FILE`; icons go to FILE.files (default: temporary)")
	flag.Parse()
	if err := run(*address, *databaseFile); err != nil {
		fmt.Fprintln(os.Stderr, "meshery-registry:", err)
		os.Exit(1)
	}
}
