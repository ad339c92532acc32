"""Hadoop's mini HDFS and mini YARN on loopback, in one JVM that is driven through py4j."""

import re
import shutil
from contextlib import ExitStack, closing
from pathlib import Path

from py4j.java_gateway import GatewayParameters, JavaGateway

from tests.cluster.jars import SPARK_HOME, jars
from tests.cluster.processes import started, wait_until
from tests.cluster.standalone import QUICK_JVM, bare_environment

_PROPERTIES = {
    "dfs.replication": "1",
    "dfs.namenode.file.close.num-committed-allowed": "1",  # Or closing a file takes 0.4 s.
    "yarn.resourcemanager.bind-host": "127.0.0.1",
    "yarn.nodemanager.bind-host": "127.0.0.1",
    "yarn.nodemanager.hostname": "localhost",
    "yarn.nodemanager.disk-health-checker.enable": "false",
    "yarn.nodemanager.vmem-check-enabled": "false",
    "yarn.nodemanager.pmem-check-enabled": "false",
    "yarn.minicluster.yarn.nodemanager.resource.memory-mb": "8192",
    "yarn.scheduler.capacity.root.queues": "default",
    "yarn.scheduler.capacity.root.default.capacity": "100",
    "yarn.scheduler.capacity.maximum-am-resource-percent": "1",
}


class Hadoop(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def start_hdfs(self):
        """The file system's URI."""
        classes = ":".join(map(str, [*SPARK_HOME.glob("jars/*.jar"), *jars("minicluster")]))
        opened = "--add-opens=java.base/java.lang=ALL-UNNAMED"  # For YARN's web pages.
        java = ["java", *QUICK_JVM.split(), opened, f"-Djava.io.tmpdir={self.folder}", "-cp", classes]
        log = self.folder / "hadoop.log"
        environment = bare_environment()  # YARN passes JAVA_HOME on to its containers.
        environment["JAVA_HOME"] = str(
            Path(shutil.which("java", path=environment["PATH"])).resolve().parents[1]
        )
        server = self.enter_context(
            started([*java, "py4j.GatewayServer", 0], log, env=environment, cwd=self.folder)
        )
        port = wait_until(lambda: re.search(r"(?m)^(\d+)\n", log.read_text()), server)[1]
        gateway = JavaGateway(gateway_parameters=GatewayParameters(port=int(port)))
        self._java = self.enter_context(closing(gateway)).jvm
        self._conf = self._java.org.apache.hadoop.yarn.conf.YarnConfiguration()
        for key, value in _PROPERTIES.items():
            self._conf.set(key, value)
        hdfs = self._java.org.apache.hadoop.hdfs.MiniDFSCluster.Builder(self._conf).build()
        return f"hdfs://localhost:{hdfs.getNameNodePort()}"

    def start_yarn(self):
        """The folder to name in HADOOP_CONF_DIR."""
        yarn = self._java.org.apache.hadoop.yarn.server.MiniYARNCluster("yarn", 1, 1, 1)
        yarn.init(self._conf)
        yarn.start()
        assert yarn.waitForNodeManagersToConnect(60_000)
        site = self._java.org.apache.hadoop.conf.Configuration(False)
        for key in ("fs.defaultFS", "yarn.resourcemanager.address", "yarn.resourcemanager.scheduler.address"):
            site.set(key, yarn.getConfig().get(key))
        (folder := self.folder / "conf").mkdir()
        with closing(self._java.java.io.FileWriter(str(folder / "core-site.xml"))) as file:
            site.writeXml(file)
        (folder / "yarn-site.xml").write_bytes((folder / "core-site.xml").read_bytes())
        return folder
