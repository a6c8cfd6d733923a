package io.leasewatch.core.observe;

/** Something that could not be read. Whatever lies in it is unknown. */
public record Gap(String cluster, String detail) {}
