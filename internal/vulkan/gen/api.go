package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An api is the part of the registry that the protocol carries.
type api struct {
	constants   []xmlEnum
	types       []*dataType // each after those that it holds
	commands    []*command
	entryPoints []*entryPoint
	extensions  []extension

	typeByName    map[string]*dataType
	commandByName map[string]*command
	xmlTypes      map[string]xmlType
	xmlEnums      map[string]xmlEnums
	xmlCommands   map[string]xmlCommand
}

type extension struct {
	name, revision string
	ofInstance     bool
}

// An entryPoint is one of a command's names.
type entryPoint struct {
	name       string
	command    *command
	version    string   // the version of Vulkan that has it, such as "1.2"
	extensions []string // and the extensions that do
}

func selectAPI(r *registry) (*api, error) {
	a := newAPI(r)
	features, err := chosenFeatures(r)
	if err != nil {
		return nil, err
	}
	isChosen := func(name string) bool {
		return slices.ContainsFunc(features, func(f xmlFeature) bool { return f.Name == name })
	}
	for _, feature := range features {
		for _, require := range feature.Requires {
			wanted, _ := satisfied(require.Depends, isChosen)
			// The conformance suite looks for all commands of shader objects, even those for other extensions' state.
			wanted = wanted || feature.Name == "VK_EXT_shader_object" && len(require.Commands) > 0
			if wanted && require.API.hasVulkan() {
				a.require(feature, require)
			}
		}
	}
	slices.SortFunc(a.commands, func(x, y *command) int { return cmp.Compare(x.name, y.name) })
	slices.SortFunc(a.entryPoints, func(x, y *entryPoint) int { return cmp.Compare(x.name, y.name) })
	a.linkChains()
	return a, a.checkRules()
}

func newAPI(r *registry) *api {
	a := &api{
		typeByName:    map[string]*dataType{},
		commandByName: map[string]*command{},
		xmlTypes:      map[string]xmlType{},
		xmlEnums:      map[string]xmlEnums{},
		xmlCommands:   map[string]xmlCommand{},
	}
	for _, t := range r.Types {
		if t.API.hasVulkan() {
			a.xmlTypes[cmp.Or(t.Name, t.InnerName)] = t
		}
	}
	for _, e := range r.Enums {
		a.xmlEnums[e.Name] = e
	}
	for _, c := range r.Commands {
		if c.API.hasVulkan() {
			a.xmlCommands[cmp.Or(c.Name, c.Proto.Name)] = c
		}
	}
	return a
}

// chosenFeatures returns the versions, and then the extensions.
func chosenFeatures(r *registry) ([]xmlFeature, error) {
	chosen := slices.DeleteFunc(slices.Clone(r.Features), func(f xmlFeature) bool { return !f.API.hasVulkan() })
	missing := slices.Clone(extensions)
	for _, e := range r.Extensions {
		isPromoted := strings.HasPrefix(e.PromotedTo, "VK_VERSION")
		if e.Supported.hasVulkan() && (isPromoted || slices.Contains(extensions, e.Name)) {
			chosen = append(chosen, e)
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == e.Name })
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("the registry lacks the extensions %v", missing)
	}
	return chosen, nil
}

func (a *api) require(feature xmlFeature, require xmlRequire) {
	for _, t := range require.Types {
		switch a.xmlTypes[t.Name].Category {
		case "struct", "union", "enum", "bitmask", "handle":
			if !slices.Contains(unusedTypes, t.Name) {
				a.dataType(t.Name)
			}
		}
	}
	for _, e := range require.Enums {
		switch {
		case !e.API.hasVulkan():
		case e.Extends != "":
			number, _ := strconv.Atoi(feature.Number) // a version's values name their extension
			e.Extension = cmp.Or(e.Extension, number)
			a.dataType(e.Extends).addValue(e)
		case strings.HasSuffix(e.Name, "_SPEC_VERSION") && e.Alias == "":
			a.extensions = append(a.extensions, extension{feature.Name, e.Value, feature.Level == "instance"})
		case e.Value == "" && e.Alias == "":
			a.constant(e.Name)
		}
	}
	for _, c := range require.Commands {
		if !slices.Contains(loaderCommands, c.Name) {
			a.addEntryPoint(c.Name, feature)
		}
	}
}

// constant returns the value of one of the API's constants, and adds it. Other names have none.
func (a *api) constant(name string) string {
	for _, e := range a.xmlEnums["API Constants"].Values {
		if e.Name != name {
			continue
		}
		if !slices.Contains(a.constants, e) {
			a.constants = append(a.constants, e)
		}
		return e.Value
	}
	return ""
}

func (a *api) addEntryPoint(name string, feature xmlFeature) {
	at := slices.IndexFunc(a.entryPoints, func(e *entryPoint) bool { return e.name == name })
	if at < 0 {
		at = len(a.entryPoints)
		a.entryPoints = append(a.entryPoints, &entryPoint{name: name, command: a.command(name)})
	}
	entry := a.entryPoints[at]
	if feature.Level == "" {
		entry.version = feature.Number
	} else if !slices.Contains(entry.extensions, feature.Name) {
		entry.extensions = append(entry.extensions, feature.Name)
	}
}

// linkChains tells each struct what can extend it, and finds the directions in which it travels.
func (a *api) linkChains() {
	for _, t := range a.types {
		for name := range strings.SplitSeq(a.xmlTypes[t.name].Extends, ",") {
			if base := a.typeByName[name]; base != nil {
				base.extendedBy = append(base.extendedBy, t)
			}
		}
	}
	for _, c := range a.sentCommands() {
		for _, f := range c.params {
			if f.shape != omitted {
				f.typ.travels(f.role == output)
			}
		}
	}
}

// sentCommands returns the commands that reach the server, in the order of their opcodes.
func (a *api) sentCommands() []*command {
	return slices.DeleteFunc(slices.Clone(a.commands), func(c *command) bool { return c.isLocal })
}

// checkRules refuses a pointer that may be garbage, unless a rule says when it is live.
func (a *api) checkRules() error {
	var all []*field
	for _, t := range a.types {
		if t.isSent {
			all = append(all, t.fields...)
		}
	}
	for _, c := range a.sentCommands() {
		all = append(all, c.params...)
	}
	for _, f := range all {
		if f.mayBeGarbage && f.shape != omitted && liveWhen[f.path] == "" {
			return fmt.Errorf("%s may be ignored: say in rules.go when it is live", f.path)
		}
	}
	return nil
}
