package main

import "slices"

// cCommands writes a function send_vkName for each command that reaches the server.
func cCommands(s *source, a *api) {
	for op, c := range a.sentCommands() {
		s.line("static %s {", c.cSignature("send_"))
		if c.isRecorded() {
			cRecord(scope{s, "", c.params}, c, op)
		} else {
			cCall(scope{s, "", c.params}, c, op)
		}
		s.line("}\n")
	}
}

func cRecord(s scope, c *command, op int) {
	s.line("  Stream *s = begin_record(commandBuffer, %d);", op)
	s.transfer("put", c.inputs()[1:], s.putField)
	if c.returns.name == "void" {
		s.line("  end_record(s);")
	} else {
		s.line("  return end_record(s);")
	}
}

func (c *command) inputs() []*field {
	return slices.DeleteFunc(slices.Clone(c.params), func(f *field) bool {
		return f.shape == omitted || f.role == output && !f.isUpdated()
	})
}

// created returns the parameter for the handles that a command's generated code chooses, or nil.
func (c *command) created() *field {
	last := c.params[len(c.params)-1]
	if last.role == newHandle && last.typ.kind == handle {
		return last
	}
	return nil
}

func cCall(s scope, c *command, op int) {
	owner, inputs := c.params[0].name, c.inputs()[1:]
	if c.name == "vkCreateInstance" {
		owner, inputs = "*pInstance", c.inputs()
	}
	connection := "(" + owner + ")->base.connection"
	created, count := c.created(), "1"
	if created != nil {
		if created.shape == counted {
			count = s.length(created)
		}
		s.line("  if (!new_handles(%s, %s, %s)) return VK_ERROR_OUT_OF_HOST_MEMORY;", connection, created.name, count)
	}
	s.line("  Call call;")
	s.line("  Stream *s = begin_call(&call, &(%s)->base, %d);", owner, op)
	if c.name != "vkCreateInstance" {
		s.line("  put_dispatchable(s, %s);", owner)
	}
	s.transfer("put", inputs, s.putField)
	switch {
	case c.answered:
		cAnswer(s, c, count)
	case slices.Contains(urgentCommands, c.name):
		s.line("  post(&call, URGENT);")
	default:
		s.line("  post(&call, LAZY);")
	}
	if f := c.destroyed(); f != nil {
		s.line("  release_handle(%s, %s);", connection, f.name)
	}
	switch {
	case c.returnsValue():
		s.line("  end_call(&call);\n  return returned;")
	case c.returns.name == "void":
		s.line("  end_call(&call);")
	default:
		s.line("  return end_call(&call);")
	}
}

func cAnswer(s scope, c *command, createdCount string) {
	ask := "ask"
	if c.isRemembered() {
		ask = "ask_once"
	}
	if c.returnsValue() || slices.ContainsFunc(c.params, func(f *field) bool { return f.role == output }) {
		ask = "Reply *r = " + ask
	}
	s.line("  %s(&call);", ask)
	for _, f := range c.params {
		if f.shape != omitted && f.role == output {
			s.getField(f)
		}
	}
	f := c.created()
	switch {
	case f != nil && c.returnsHandles(f):
		s.line("  get_created(&call, %s, %s);", f.name, createdCount)
	case f != nil:
		s.line("  if (call.reply.result < 0) withdraw_handle(&call, %s);", f.name)
	case c.returnsValue():
		s.line("  %s returned;\n  %s;", c.returns.name, copyValue("get", c.returns, "&returned"))
	}
}
