package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A component is someone else's code inside the binary.
type component struct {
	release string   // its name and version
	files   string   // its pattern in the copyright file
	dirs    []string // where its licence files are: its root, then the packages in use
}

// components lists what the command links on any platform, and the libraries
// bundled into its page code. root is the top of the checkout.
func components(root string) ([]component, error) {
	modules, err := goModules(root)
	if err != nil {
		return nil, err
	}
	libraries, err := pageLibraries(root)
	return append(modules, libraries...), err
}

func goModules(root string) ([]component, error) {
	const template = `{{if eq .ImportPath "runtime"}}go|standard library|{{.Root}}|{{.Dir}}
{{else if and .Module (not .Module.Main)}}{{.Module.Path}}|{{.Module.Version}}|{{.Module.Dir}}|{{.Dir}}{{end}}`
	modules := map[string]component{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", template, "./cmd/"+project)
		list.Dir, list.Env, list.Stderr = root, append(os.Environ(), "GOOS="+system), os.Stderr
		out, err := list.Output()
		if err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		for line := range strings.Lines(string(out)) {
			fields := strings.Split(strings.TrimSpace(line), "|")
			path, version, moduleDir, packageDir := fields[0], fields[1], fields[2], fields[3]
			module, seen := modules[path]
			if !seen {
				module = component{path + " " + version, "vendor/" + path + "/*", []string{moduleDir}}
			}
			if !slices.Contains(module.dirs, packageDir) {
				module.dirs = append(module.dirs, packageDir)
			}
			modules[path] = module
		}
	}
	return sorted(modules), nil
}

func pageLibraries(root string) ([]component, error) {
	text, err := os.ReadFile(filepath.Join(root, "package-lock.json"))
	if err != nil {
		return nil, err
	}
	var lock struct {
		Packages map[string]struct {
			Version string
			Dev     bool
		}
	}
	if err := json.Unmarshal(text, &lock); err != nil {
		return nil, fmt.Errorf("package-lock.json: %w", err)
	}
	libraries := map[string]component{}
	for dir, library := range lock.Packages {
		if name, ok := strings.CutPrefix(dir, "node_modules/"); ok && !library.Dev {
			libraries[name] = component{name + " " + library.Version, dir + "/*", []string{filepath.Join(root, dir)}}
		}
	}
	return sorted(libraries), nil
}

func sorted(byName map[string]component) []component {
	return slices.SortedFunc(maps.Values(byName), func(a, b component) int { return strings.Compare(a.release, b.release) })
}
