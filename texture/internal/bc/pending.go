package bc

func decodeBC1RGB([]byte, int, []byte) { panic("not written yet") }

func decodeBC1RGBA([]byte, int, []byte) { panic("not written yet") }

func decodeBC2([]byte, int, []byte) { panic("not written yet") }

func decodeBC3([]byte, int, []byte) { panic("not written yet") }

func decodeBC4([]byte, int, []byte) { panic("not written yet") }

func decodeBC4Signed([]byte, int, []byte) { panic("not written yet") }

func decodeBC5([]byte, int, []byte) { panic("not written yet") }

func decodeBC5Signed([]byte, int, []byte) { panic("not written yet") }

func decodeBC6H([]byte, int, []byte) { panic("not written yet") }

func decodeBC6HSigned([]byte, int, []byte) { panic("not written yet") }

func decodeBC7([]byte, int, []byte) { panic("not written yet") }
