<?php
// A sabre/dav calendar server for `php -S`, on the database in the current folder.

require 'Sabre/autoload.php';
ini_set('display_errors', '0');
ini_set('memory_limit', '1G');
date_default_timezone_set('UTC');

class OnePassword extends Sabre\DAV\Auth\Backend\AbstractBasic {
    protected function validateUserPass($username, $password) {
        return $password === file_get_contents('password');
    }
}

// Users can look each other up, which they need to ask for busy times.
class OpenDirectory extends Sabre\DAVACL\Plugin {
    public function getACL($node) {
        $node = is_string($node) ? $this->server->tree->getNodeForPath($node) : $node;
        if (!$node instanceof Sabre\DAVACL\IPrincipal) return parent::getACL($node);
        return [['privilege' => '{DAV:}read', 'principal' => '{DAV:}authenticated', 'protected' => true]];
    }
}

// The server's mail goes into a file, and nowhere else.
class MailToFile extends Sabre\CalDAV\Schedule\IMip {
    protected function mail($to, $subject, $body, array $headers) {
        file_put_contents('mailed', "$to\n", FILE_APPEND);
    }
}

$database = new PDO('sqlite:sabre.db');
$database->exec('PRAGMA synchronous = OFF');
$principals = new Sabre\DAVACL\PrincipalBackend\PDO($database);
$server = new Sabre\DAV\Server([
    new Sabre\CalDAV\Principal\Collection($principals),
    new Sabre\CalDAV\CalendarRootNode($principals, new Sabre\CalDAV\Backend\PDO($database)),
]);
$server->setBaseUri('/');
$server->addPlugin(new Sabre\DAV\Auth\Plugin(new OnePassword(), 'test'));
$server->addPlugin(new OpenDirectory());
$calendars = new Sabre\CalDAV\Plugin();
$calendars->setIMipHandler(new MailToFile('calendar@example.test'));
$server->addPlugin($calendars);
$server->exec();
