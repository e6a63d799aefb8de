package mask

import "strings"

// A kind says what a key tells about the value under it.
type kind uint8

const (
	plain         kind = iota
	doubtfulInURL      // as doubtful, but only as a whole parameter name in a URL or form
	doubtful           // secret if the value looks like a token
	secret
	authorization // a scheme, then a secret
	cookieList
	setCookie
)

// The word lists are also in docs/security.md. Up to three neighbouring words count
// as one, so "apikey" covers api_key, X-Api-Key and apiKey.
var (
	// secretWords count anywhere in a key.
	secretWords = wordSet(`password passwords passwd pwd passphrase passcode secret secrets token jwt bearer
		credential credentials csrf xsrf otp totp cvv cvc ssn
		apikey accesskey privatekey secretkey sessionkey authkey signingkey encryptionkey licensekey subscriptionkey
		sessionid sessid phpsessid jsessionid authcode authorizationcode codeverifier recoverycode securitycode
		cardnumber ccnumber creditcard samlresponse
		accesstoken refreshtoken idtoken authtoken apitoken csrftoken xsrftoken csrfmiddlewaretoken
		clientsecret newpassword oldpassword
		accountkey masterkey setupkey appkey applicationkey adminkey recoverykey mnemonic seedphrase recoveryphrase
		verificationcode authenticationcode onetimecode twofactorcode facode mfacode smscode logincode accesscode
		backupcode backupcodes recoverycodes cardno debitcard cardcode cccsc socialsecuritynumber socialsecurityno apikeys`)
	// harmlessPairs end a key that only sounds secret.
	harmlessPairs = wordSet(`designtoken colortoken themetoken unexpectedtoken boardingpass daypass seasonpass renderpass gpiopin mappin`)
	// accountWords make "pass" a password in prose.
	accountWords = wordSet(`db database user admin root login account wifi fi ftp ssh smtp mail email proxy vpn new old temp default my your the and with`)
	// lastWords count only at the end of a key.
	lastWords = map[string]kind{
		"pass": secret, "pw": secret, "pin": secret,
		"auth": doubtful, "session": doubtful, "sid": doubtful, "sig": doubtful, "signature": doubtful,
		"authorization": authorization, "cookie": cookieList,
	}
	urlWords = wordSet(`key code ticket`)
	// describingWords end a key that is about a secret, as in token_type.
	describingWords = wordSet(`type name label hint placeholder param header field url uri endpoint path file
		count length limit usage size expires expiry expiration at in ttl
		enabled required policy strength status method methods supported error errors message symbol decimals`)
	// settings are values that are no secret under any key.
	settings = wordSet(`true false null undefined None True False nil include omit same-origin`)
)

const (
	maxKeyLength = 128
	// longToken is the length from which a run of letters is taken to be no word.
	longToken = 16
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func classify(key string) kind {
	k, _ := classifyWords(key)
	return k
}

// classifyWords splits a key into words, at punctuation, digits and changes of case,
// and looks them up. It also reports whether one of secretWords decided.
func classifyWords(key string) (kind, bool) {
	key = key[max(0, len(key)-maxKeyLength):]
	var buffer [maxKeyLength]byte
	letters := buffer[:0]
	third, previous, last, named := 0, 0, 0, false // where the last three words start in letters
	for i := 0; i < len(key); i++ {
		if key[i] == '%' {
			i += 2 // user%5Bpassword%5D
			continue
		}
		if !isLetter(key[i]) {
			continue
		}
		third, previous, last = previous, last, len(letters)
		letters = append(letters, key[i]|0x20)
		for ; i+1 < len(key) && isLetter(key[i+1]) && !startsWord(key, i+1); i++ {
			letters = append(letters, key[i+1]|0x20)
		}
		named = named || secretWords[string(letters[last:])] || previous < last && secretWords[string(letters[previous:])] ||
			third < previous && secretWords[string(letters[third:])]
	}
	switch word := letters[last:]; {
	case string(letters) == "setcookie":
		return setCookie, false
	case previous < last && harmlessPairs[string(letters[previous:])]:
		return plain, false
	case named && !describingWords[string(word)]:
		return secret, true
	case urlWords[string(letters)]:
		return doubtfulInURL, false
	default:
		return lastWords[string(word)], false
	}
}

// startsWord finds the joints in "apiKey" and "APIKey".
func startsWord(key string, i int) bool {
	return isUpper(key[i]) && (!isUpper(key[i-1]) || i+1 < len(key) && isLetter(key[i+1]) && !isUpper(key[i+1]))
}

// hides reports whether a whole value is secret under a key of this kind.
func (k kind) hides(value string) bool {
	if k == doubtful {
		return isOpaque(value)
	}
	return k >= secret && value != "" && (len(value) > longToken || !settings[value])
}

// isOpaque tells a token from a word, a number or a piece of code.
func isOpaque(value string) bool {
	var letters, digits, dots bool
	for _, c := range []byte(value[:min(len(value), maxKeyLength)]) {
		switch {
		case isLetter(c):
			letters = true
		case isDigit(c):
			digits = true
		case c == '.' || c == '/':
			dots = true
		case c <= ' ' || c >= 0x7f || strings.IndexByte("\"'`()[]{}<>,\\", c) >= 0:
			return false
		}
	}
	if strings.Contains(value[:min(len(value), 9)], "://") {
		return false
	}
	return letters && digits && len(value) >= minSecretLength || (letters || digits) && !dots && len(value) >= longToken
}

func isLetter(c byte) bool            { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isUpper(c byte) bool             { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool             { return c >= '0' && c <= '9' }
func isAlnum(c byte) bool             { return isLetter(c) || isDigit(c) }
func isSpace(c byte) bool             { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }
func isQuote(c byte) bool             { return c == '"' || c == '\'' }
func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }
