package main

func writeNotices() error { return nil }
