<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.leasewatch</groupId>
    <artifactId>leasewatch</artifactId>
    <version>${revision}</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>leasewatch-simulation</artifactId>
  <description>Drives the real sweep on virtual time, over random fleets and faults.</description>

  <properties>
    <!-- Unlike the other tests, these run long enough to gain from the optimising compiler. -->
    <test.jvm>-XX:+UseSerialGC -Xmn128m</test.jvm>
    <histories>200</histories>
    <test.phase>${sandbox.phase}</test.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.leasewatch</groupId>
      <artifactId>leasewatch-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.leasewatch</groupId>
      <artifactId>leasewatch-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.leasewatch</groupId>
      <artifactId>leasewatch-adapters</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <histories>${histories}</histories>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
