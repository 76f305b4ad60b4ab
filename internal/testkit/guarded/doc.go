// Package guarded gives tests memory in which a stray access crashes the program.
package guarded
