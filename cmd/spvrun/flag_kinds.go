package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// addFlag adds a flag whose text parse turns into a value for set.
func addFlag[T any](cmd *cobra.Command, name, usage string, parse func(string) (T, error), set func(T)) {
	cmd.Flags().Func(name, usage, func(text string) error {
		value, err := parse(text)
		if err == nil {
			set(value)
		}
		return err
	})
}

func into[T any](field *T) func(T) { return func(value T) { *field = value } }

func intoPointer[T any](field **T) func(T) { return func(value T) { *field = &value } }

func intoList[T any](list *[]T) func(T) { return func(value T) { *list = append(*list, value) } }

// A choice is one of the words that a flag takes.
type choice[T any] struct {
	word  string
	value T
}

// addChoice adds a flag that takes one of a few words, and lists them in its help, errors and completion.
func addChoice[T any](cmd *cobra.Command, name, usage string, choices []choice[T], set func(T)) {
	words := make([]string, len(choices))
	for i, c := range choices {
		words[i] = c.word
	}
	list := strings.Join(words, ", ")
	addFlag(cmd, name, usage+": "+list, func(text string) (none T, _ error) {
		for _, c := range choices {
			if strings.EqualFold(c.word, text) {
				return c.value, nil
			}
		}
		return none, errors.New("want one of " + list)
	}, set)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name,
		cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func named[T interface{ String() string }](values ...T) (choices []choice[T]) {
	for _, value := range values {
		choices = append(choices, choice[T]{value.String(), value})
	}
	return choices
}

func numbers(values ...int) (choices []choice[int]) {
	for _, n := range values {
		choices = append(choices, choice[int]{strconv.Itoa(n), n})
	}
	return choices
}
