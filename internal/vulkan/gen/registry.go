package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"slices"
	"strings"
)

// A registry is the part of vk.xml that the generator reads.
type registry struct {
	Types      []xmlType    `xml:"types>type"`
	Enums      []xmlEnums   `xml:"enums"`
	Commands   []xmlCommand `xml:"commands>command"`
	Features   []xmlFeature `xml:"feature"`
	Extensions []xmlFeature `xml:"extensions>extension"`
}

// An apiList names the APIs that an element belongs to. An empty one means all.
type apiList string

func (l apiList) hasVulkan() bool {
	return l == "" || slices.Contains(strings.Split(string(l), ","), "vulkan")
}

type xmlType struct {
	API       apiList          `xml:"api,attr"`
	Category  string           `xml:"category,attr"`
	Name      string           `xml:"name,attr"`
	InnerName string           `xml:"name"`
	Base      string           `xml:"type"`
	Alias     string           `xml:"alias,attr"`
	Extends   string           `xml:"structextends,attr"`
	Members   []xmlDeclaration `xml:"member"`
}

// An xmlDeclaration is a member of a struct or a parameter of a command.
type xmlDeclaration struct {
	API            apiList `xml:"api,attr"`
	Name           string  `xml:"name"`
	Type           string  `xml:"type"`
	Len            string  `xml:"len,attr"`
	AltLen         string  `xml:"altlen,attr"`
	Stride         string  `xml:"stride,attr"`
	Optional       string  `xml:"optional,attr"`
	NoAutoValidity bool    `xml:"noautovalidity,attr"`
	Values         string  `xml:"values,attr"`
	Markup         string  `xml:",innerxml"`
}

type xmlEnums struct {
	Name   string    `xml:"name,attr"`
	Values []xmlEnum `xml:"enum"`
}

type xmlEnum struct {
	API       apiList `xml:"api,attr"`
	Name      string  `xml:"name,attr"`
	Type      string  `xml:"type,attr"`
	Value     string  `xml:"value,attr"`
	BitPos    *int    `xml:"bitpos,attr"`
	Offset    *int    `xml:"offset,attr"`
	Extension int     `xml:"extnumber,attr"`
	Direction string  `xml:"dir,attr"`
	Extends   string  `xml:"extends,attr"`
	Alias     string  `xml:"alias,attr"`
}

type xmlCommand struct {
	API    apiList          `xml:"api,attr"`
	Name   string           `xml:"name,attr"`
	Alias  string           `xml:"alias,attr"`
	Proto  xmlDeclaration   `xml:"proto"`
	Params []xmlDeclaration `xml:"param"`
}

// An xmlFeature is a version of Vulkan or an extension.
type xmlFeature struct {
	API        apiList      `xml:"api,attr"`
	Supported  apiList      `xml:"supported,attr"`
	Name       string       `xml:"name,attr"`
	Number     string       `xml:"number,attr"`
	Level      string       `xml:"type,attr"`
	PromotedTo string       `xml:"promotedto,attr"`
	Requires   []xmlRequire `xml:"require"`
}

type xmlRequire struct {
	API      apiList   `xml:"api,attr"`
	Depends  string    `xml:"depends,attr"`
	Types    []xmlName `xml:"type"`
	Commands []xmlName `xml:"command"`
	Enums    []xmlEnum `xml:"enum"`
}

type xmlName struct {
	Name string `xml:"name,attr"`
}

func readRegistry(path string) (*registry, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r registry
	if err := xml.Unmarshal(text, &r); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &r, nil
}

// satisfied evaluates a "depends" expression, in which + is and, a comma is or, and both bind left to right.
// It returns the text that follows a closing parenthesis.
func satisfied(expression string, has func(name string) bool) (result bool, rest string) {
	result, operator := true, byte('+')
	for expression != "" {
		var operand bool
		if expression[0] == '(' {
			operand, expression = satisfied(expression[1:], has)
		} else {
			end := strings.IndexAny(expression+")", "+,)")
			operand, expression = has(expression[:end]), expression[end:]
		}
		if operator == '+' {
			result = result && operand
		} else {
			result = result || operand
		}
		if expression == "" {
			break
		}
		operator, expression = expression[0], expression[1:]
		if operator == ')' {
			break
		}
	}
	return result, expression
}
