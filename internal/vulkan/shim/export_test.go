package shim

var LanguageFlags = languageFlags
