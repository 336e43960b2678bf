<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>dir</format>
  </formats>
  <!-- Each part stands where a checkout has it, so that one launcher serves both. -->
  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>*.md</include>
        <include>docs/**</include>
        <include>examples/**</include>
        <include>cli/target/refinery.jar</include>
        <include>cli/target/lib/*</include>
        <include>local-servers/target/local-servers.jar</include>
        <include>local-servers/target/lib/*</include>
        <include>sinks/target/refinery-sinks-plugin/**</include>
        <include>refinery-service/target/quarkus-app/**</include>
        <include>profile-service/target/quarkus-app/**</include>
      </includes>
      <excludes>
        <exclude>examples/**/target/**</exclude>
        <exclude>examples/**/*.clean.*</exclude>
      </excludes>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>../refinery</source>
      <fileMode>0755</fileMode>
    </file>
  </files>
</assembly>
