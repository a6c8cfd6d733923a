package io.leasewatch.sandbox.ecs;

import java.util.Map;

/** A container instance. */
public record Host(String arn, String instanceId, Map<String, String> attributes) {}
