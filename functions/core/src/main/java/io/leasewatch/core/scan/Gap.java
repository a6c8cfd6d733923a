package io.leasewatch.core.scan;

/** Something in a cluster that could not be read. The tasks that it concerns are not judged. */
public record Gap(String cluster, String detail) {}
