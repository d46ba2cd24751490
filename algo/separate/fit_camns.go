package separate

var comparedMethods []Method
