package separate

var independentMethods []Method
