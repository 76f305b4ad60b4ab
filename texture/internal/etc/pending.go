package etc

func decodeRGB([]byte, int, []byte) { panic("not written yet") }

func decodeRGBA1([]byte, int, []byte) { panic("not written yet") }

func decodeRGBA([]byte, int, []byte) { panic("not written yet") }

func decodeR11([]byte, int, []byte) { panic("not written yet") }

func decodeR11Signed([]byte, int, []byte) { panic("not written yet") }

func decodeRG11([]byte, int, []byte) { panic("not written yet") }

func decodeRG11Signed([]byte, int, []byte) { panic("not written yet") }
