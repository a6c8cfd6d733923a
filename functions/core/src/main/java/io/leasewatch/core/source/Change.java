package io.leasewatch.core.source;

/** One version of a source that services share. */
public record Change(String source, String version) {}
