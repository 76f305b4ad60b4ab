module github.com/spvrun/spvrun

go 1.26
