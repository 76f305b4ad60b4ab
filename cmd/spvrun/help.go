package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// groupKey is the annotation that holds the title of a flag's group.
const groupKey = "group"

// endGroup gives a title to the flags that have been added since the last call.
func endGroup(cmd *cobra.Command, title string) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if f.Annotations[groupKey] == nil {
			cobra.CheckErr(cmd.Flags().SetAnnotation(f.Name, groupKey, []string{title}))
		}
	})
}

// groupOf returns the title under which help lists a flag.
func groupOf(f *pflag.Flag) string {
	if titles := f.Annotations[groupKey]; titles != nil {
		return titles[0]
	}
	return "Flags"
}

// showGroups makes the help of a command, and of those under it, list flags by their groups.
func showGroups(cmd *cobra.Command) {
	cobra.AddTemplateFunc("groupedFlags", groupedFlags)
	cmd.SetUsageTemplate(strings.Replace(cmd.UsageTemplate(),
		"Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}", "{{groupedFlags .LocalFlags}}", 1))
}

func groupedFlags(flags *pflag.FlagSet) string {
	const width = 120
	var titles []string
	groups := map[string]*pflag.FlagSet{}
	flags.VisitAll(func(f *pflag.Flag) {
		title := groupOf(f)
		if groups[title] == nil {
			titles = append(titles, title)
			groups[title] = pflag.NewFlagSet(title, pflag.ContinueOnError)
			groups[title].SortFlags = false
		}
		groups[title].AddFlag(f)
	})
	var sections []string
	for _, title := range titles {
		sections = append(sections, title+":\n"+strings.TrimRight(groups[title].FlagUsagesWrapped(width), "\n"))
	}
	return strings.Join(sections, "\n\n")
}
