package io.leasewatch.core.fleet;

/**
 * The machine under an EC2 or external task.
 *
 * @param runsCommands whether Run Command can reach Docker there; not so on Bottlerocket, Windows or managed instances
 */
public record Host(String instanceId, boolean runsCommands) {}
